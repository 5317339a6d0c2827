import './figures.css';
import { type CSSProperties, type PointerEvent, type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import type { Raster, Tint } from '../../src/core/raster.ts';
import { clamp } from '../../src/core/statistics.ts';
import type { Point } from '../../src/core/view.ts';
import { useSize } from '../ui/use-size.ts';
import { painted, pooled, summaryOf } from './paint.ts';

export interface Look {
  tint: Tint;
  /** See `painted`. */
  colours?: Uint8Array;
  /** Single bright pixels stay visible when the picture is drawn small. */
  sparse?: boolean;
}

interface Props extends Look {
  raster: Raster;
  /** A screen reader gets this and a summary of the values. Without it, the picture is decoration. */
  label?: string;
  /** The pixel under a press or a drag, or with `onHover` under the pointer. Give the keyboard another way. */
  onPick?(pixel: Point): void;
  onHover?(pixel: Point): void;
  /** SVG, in the raster's pixels. */
  children?: ReactNode;
}

/** Numbers as a picture, as large as fits in the box that its parent gives it. */
export function PlaneView({ raster, tint, colours, sparse, label, onPick, onHover, children }: Props): ReactNode {
  const { width, height } = raster;
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  const shrinking = size?.width ? width / (size.width * size.ratio) : 1;
  const cell = sparse ? Math.floor(shrinking) : 1;
  const shown = useMemo(() => pooled(raster, cell), [raster, cell]);
  const summary = useMemo(() => label && `${label}: ${summaryOf(raster)}`, [label, raster]);
  const [[low, high], gamma] = [tint.range, tint.gamma];
  useLayoutEffect(() => {
    canvas.current?.getContext('2d')?.putImageData(painted(shown, { range: [low, high], gamma }, colours), 0, 0);
  }, [shown, low, high, gamma, colours]);

  const point = (event: PointerEvent): void => {
    const box = event.currentTarget.getBoundingClientRect();
    const pixel = {
      x: clamp(Math.floor(((event.clientX - box.left) * width) / box.width), 0, width - 1),
      y: clamp(Math.floor(((event.clientY - box.top) * height) / box.height), 0, height - 1),
    };
    if (event.type === 'pointerdown') event.currentTarget.setPointerCapture(event.pointerId);
    (event.buttons === 1 && event.currentTarget.hasPointerCapture(event.pointerId) ? onPick : onHover)?.(pixel);
  };
  return (
    <div className="plane-view" style={{ '--aspect': width / height } as CSSProperties}>
      <div data-pickable={onPick !== undefined} onPointerDown={onPick && point} onPointerMove={onPick && point}>
        <canvas
          ref={canvas}
          width={shown.width}
          height={shown.height}
          data-smooth={shrinking > 1}
          {...(summary ? { role: 'img', 'aria-label': summary } : { 'aria-hidden': true })}
        />
        {children && (
          <svg viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
            {children}
          </svg>
        )}
      </div>
    </div>
  );
}

/** An outline that shows on any colour, for a `PlaneView`. */
export function Outline(box: { x: number; y: number; width: number; height: number; rx?: number }): ReactNode {
  return (
    <>
      <rect className="outline-under" {...box} />
      <rect className="outline" {...box} />
    </>
  );
}
