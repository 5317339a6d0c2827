import { type CSSProperties, type ReactNode, useLayoutEffect, useRef } from 'react';

interface Props {
  plane: { width: number; height: number; values: Float32Array | Float64Array };
  /** Black is zero, and not the least value. Faint values are then lifted, so that tails and rings show. */
  isLight?: boolean;
  style?: CSSProperties;
}

/** A small plane of numbers, a pixel each, stretched to the full range of greys. */
export function GreyCanvas({ plane, isLight, style }: Props): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const { width, height, values } = plane;
    let [low, high] = [isLight ? 0 : values[0], values[0]];
    for (const value of values) [low, high] = [isLight ? 0 : Math.min(low, value), Math.max(high, value)];
    const image = new ImageData(width, height);
    for (const [i, value] of values.entries()) {
      const share = Math.max(0, value - low) / (high - low || 1);
      image.data.fill(255 * (isLight ? share ** 0.45 : share), 4 * i, 4 * i + 3);
      image.data[4 * i + 3] = 255;
    }
    canvas.current?.getContext('2d')?.putImageData(image, 0, 0);
  }, [plane, isLight]);
  return <canvas ref={canvas} width={plane.width} height={plane.height} style={style} />;
}
