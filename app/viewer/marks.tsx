import type { ReactNode } from 'react';
import type { Region } from '../../src/core/stack.ts';
import type { Camera } from '../../src/core/view.ts';
import { centreOf, toScreen } from './camera.ts';
import { useView } from './view.ts';

/** The crosshair, the profile's line and the outline of what is restored. `unit` is the size of a CSS pixel. */
export function Marks({ camera, unit, region }: { camera: Camera; unit: number; region: Region | null }): ReactNode {
  const cursor = useView((state) => state.cursor);
  const line = useView((state) => state.line);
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
    const [from, to] = line.map((end) => toScreen(camera, centreOf(end)));
    const radius = 3 * unit;
    strokes.push(
      `M${from.x} ${from.y}L${to.x} ${to.y}`,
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
