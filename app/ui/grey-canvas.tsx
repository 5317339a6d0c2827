import { type CSSProperties, type ReactNode, useLayoutEffect, useRef } from 'react';

interface Props {
  plane: { width: number; height: number; values: Float32Array | Float64Array };
  /** Zero is then black and not mid-grey, and faint values are lifted so that tails and rings show. */
  isLight?: boolean;
  style?: CSSProperties;
}

/** A small plane of numbers, a pixel each, scaled by its greatest magnitude. */
export function GreyCanvas({ plane, isLight, style }: Props): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const { width, height, values } = plane;
    let peak = 0;
    for (const value of values) peak = Math.max(peak, Math.abs(value));
    const image = new ImageData(width, height);
    for (const [i, value] of values.entries()) {
      const share = value / (peak || 1);
      image.data.fill(255 * (isLight ? Math.max(0, share) ** 0.45 : (1 + share) / 2), 4 * i, 4 * i + 3);
      image.data[4 * i + 3] = 255;
    }
    canvas.current?.getContext('2d')?.putImageData(image, 0, 0);
  }, [plane, isLight]);
  return <canvas ref={canvas} width={plane.width} height={plane.height} style={style} />;
}
