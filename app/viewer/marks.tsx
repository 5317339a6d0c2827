import type { ReactNode } from 'react';
import type { Region } from '../../src/core/stack.ts';
import type { Camera, Point } from '../../src/core/view.ts';
import { centreOf, toScreen } from './camera.ts';
import { useView } from './view.ts';

interface Props {
  camera: Camera;
  /** The size of a CSS pixel. */
  unit: number;
  region: Region | null;
  /** Between two image points. One with a width is drawn as a band. */
  line: { from: Point; to: Point; width?: number } | null;
}

/** The crosshair, the profile's line and the outline of a region. */
export function Marks({ camera, unit, region, line }: Props): ReactNode {
  const cursor = useView((state) => state.cursor);
  const strokes: string[] = [];
  if (cursor) {
    // The arms stop short, so that the pixel itself stays in sight.
    const { x, y } = toScreen(camera, centreOf(cursor));
    const [gap, arm] = [camera.zoom / 2 + 3 * unit, 10 * unit];
    for (const side of [-1, 1])
      strokes.push(`M${x + side * gap} ${y}h${side * arm}`, `M${x} ${y + side * gap}v${side * arm}`);
  }
  if (line) {
    // A ring marks the end from which distances count.
    const [from, to] = [line.from, line.to].map((end) => toScreen(camera, end));
    const radius = 3 * unit;
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const reach = line.width ? (line.width * camera.zoom) / 2 / Math.hypot(dx, dy) : 0;
    const [x, y] = [-dy * reach, dx * reach];
    strokes.push(
      `M${from.x + x} ${from.y + y}l${dx} ${dy}${line.width ? `l${-2 * x} ${-2 * y}l${-dx} ${-dy}z` : ''}`,
      `M${from.x} ${from.y - radius}a${radius} ${radius} 0 1 0 0.01 0`,
    );
  }
  if (region) {
    const { x, y } = toScreen(camera, { x: region.left, y: region.top });
    strokes.push(`M${x} ${y}h${region.width * camera.zoom}v${region.height * camera.zoom}H${x}z`);
  }
  const path = strokes.join('');
  return (
    <svg viewBox={`0 0 ${camera.width} ${camera.height}`} fill="none" aria-hidden="true">
      <path d={path} stroke="#0009" strokeWidth={3 * unit} />
      <path d={path} stroke="#fff" strokeWidth={unit} />
    </svg>
  );
}
