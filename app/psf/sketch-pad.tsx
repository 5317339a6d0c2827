import { type KeyboardEvent, type PointerEvent, type ReactNode, useMemo, useState } from 'react';
import { centroidOf } from '../../src/core/psf-weights.ts';
import { clamp } from '../../src/core/statistics.ts';
import type { Point } from '../../src/core/view.ts';
import { DIRECTIONS } from '../viewer/keys.ts';
import { KernelPicture } from './kernel-picture.tsx';
import { penReach, type Sketch, weightsOfSketch } from './sketch.ts';

interface Props {
  sketch: Sketch;
  /** A change is a function of the latest drawing, since pointer events can outrun renders. */
  onChange(change: (sketch: Sketch) => Sketch): void;
}

export function SketchPad({ sketch, onChange }: Props): ReactNode {
  const weights = useMemo(() => weightsOfSketch(sketch), [sketch]);
  const [pen, setPen] = useState<Point>({ x: 0, y: 0 });
  const reach = penReach(sketch.size);
  const onPad = ({ x, y }: Point): Point => ({ x: clamp(x, -1, 1), y: clamp(y, -1, 1) });
  const startStroke = (...points: Point[]): void =>
    onChange(({ size, strokes }) => ({ size, strokes: [...strokes, points] }));
  const extendStroke = (point: Point): void =>
    onChange(({ size, strokes }) => ({ size, strokes: [...strokes.slice(0, -1), [...(strokes.at(-1) ?? []), point]] }));

  const pointOf = ({ currentTarget, clientX, clientY }: PointerEvent): Point => {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    const place = (offset: number): number => ((offset / width - 0.5) * sketch.size) / reach;
    return onPad({ x: place(clientX - left), y: place(clientY - top) });
  };
  const onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    startStroke(pointOf(event));
  };
  const onPointerMove = (event: PointerEvent): void => {
    if (event.currentTarget.hasPointerCapture(event.pointerId)) extendStroke(pointOf(event));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const direction = DIRECTIONS[event.key];
    if (direction) {
      const next = onPad({ x: pen.x + direction.x / reach, y: pen.y + direction.y / reach });
      if (event.shiftKey && sketch.strokes.at(-1)?.at(-1) === pen) extendStroke(next);
      else if (event.shiftKey) startStroke(pen, next);
      setPen(next);
    } else if (event.key === ' ') startStroke(pen);
    else return;
    event.preventDefault();
  };

  const centroid = sketch.strokes.length > 0 ? centroidOf(weights) : undefined;
  return (
    <div
      className="sketch-pad"
      role="application"
      aria-label="Drawing of the PSF"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes keys, so it must take the focus.
      tabIndex={0}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onKeyDown={onKeyDown}
    >
      <KernelPicture weights={weights} origin={centroid && { x: Math.round(centroid.x), y: Math.round(centroid.y) }}>
        <rect className="pen" x={pen.x * reach - 0.5} y={pen.y * reach - 0.5} width={1} height={1} />
      </KernelPicture>
    </div>
  );
}
