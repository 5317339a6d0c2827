// y[p] = Σ h[k] x[p + origin − k], with the origin at floor(size / 2). The sources x cover the frame and its margin,
// and are zero beyond. The observations y cover the frame alone. Both are row-major, frame after frame.

export function sourceShape({ width, height, margin, frames }) {
  return { width: width + 2 * margin, height: height + 2 * margin, frames };
}

/** Calls `visit(observation, source, weight)` for each entry of H. */
function forEachEntry(grid, kernel, visit) {
  const sources = sourceShape(grid);
  let observation = 0;
  for (let frame = 0; frame < grid.frames; frame++) {
    for (let y = 0; y < grid.height; y++) {
      for (let x = 0; x < grid.width; x++, observation++) {
        for (let j = 0; j < kernel.height; j++) {
          for (let i = 0; i < kernel.width; i++) {
            const row = grid.margin + y + Math.floor(kernel.height / 2) - j;
            const column = grid.margin + x + Math.floor(kernel.width / 2) - i;
            if (row < 0 || row >= sources.height || column < 0 || column >= sources.width) continue;
            visit(
              observation,
              (frame * sources.height + row) * sources.width + column,
              kernel.values[j * kernel.width + i],
            );
          }
        }
      }
    }
  }
}

export function blur(grid, kernel, x) {
  const y = new Float64Array(grid.width * grid.height * grid.frames);
  forEachEntry(grid, kernel, (observation, source, weight) => {
    y[observation] += weight * x[source];
  });
  return y;
}

export function blurAdjoint(grid, kernel, y) {
  const { width, height, frames } = sourceShape(grid);
  const x = new Float64Array(width * height * frames);
  forEachEntry(grid, kernel, (observation, source, weight) => {
    x[source] += weight * y[observation];
  });
  return x;
}

/** The sources that lie inside the frame. */
export function withoutMargin(grid, x) {
  return blur(grid, { width: 1, height: 1, values: [1] }, x);
}
