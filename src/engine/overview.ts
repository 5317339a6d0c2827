import type { Plane, Samples } from '../core/stack.ts';

const MOST_SIDE = 1536;

/** A frame small enough to draw whole. Each pixel is the mean of four in its cell, which is enough to find one's way. */
export function overviewOf(frame: { width: number; height: number }, samples: Samples): Plane & { shrinking: number } {
  const shrinking = Math.ceil(Math.max(frame.width, frame.height) / MOST_SIDE);
  const places = (length: number): number[][] =>
    Array.from({ length: Math.ceil(length / shrinking) }, (_, i) =>
      [0.25, 0.75].map((share) => Math.min(length - 1, Math.floor((i + share) * shrinking))),
    );
  const [columns, rows] = [places(frame.width), places(frame.height)];
  const values = new Float32Array(columns.length * rows.length);
  for (const [y, lines] of rows.entries()) {
    for (const line of lines) {
      const start = line * frame.width;
      for (let x = 0; x < columns.length; x++) {
        const pair = samples[start + columns[x][0]] + samples[start + columns[x][1]];
        if (Number.isFinite(pair)) values[y * columns.length + x] += pair / 4;
      }
    }
  }
  return { width: columns.length, height: rows.length, values, shrinking };
}
