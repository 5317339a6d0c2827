import { expect, test } from 'vitest';
import { cholesky, solveCholesky } from '../../src/core/cholesky.ts';
import { seededRandom } from '../../src/core/random.ts';
import { download } from '../../src/gpu/transfer.ts';
import { createFineBlur } from '../../src/operators/fine-blur.ts';
import { gridLength, gridQuads, gridRows, toGrid } from '../../src/operators/grid.ts';
import { useGpu } from '../support/gpu.ts';

const host = useGpu();

const times = (a, b) => a.map((row) => b[0].map((_, c) => row.reduce((sum, value, k) => sum + value * b[k][c], 0)));
const transposed = (a) => a[0].map((_, c) => a.map((row) => row[c]));

/** A and P = Aᵀ(AAᵀ + εI)⁻¹ as dense matrices, with nothing cut off. */
function denseAxis(pixels, margin, { zoom, width }) {
  const forward = Array.from({ length: pixels }, (_, pixel) =>
    Array.from({ length: zoom * (pixels + 2 * margin) }, (_, cell) => {
      const distance = (cell + 0.5) / zoom - margin - (pixel + 0.5);
      return Math.exp(-0.5 * (distance / width) ** 2) / (width * Math.sqrt(2 * Math.PI));
    }),
  );
  const damped = times(forward, transposed(forward)).flatMap((row, r) =>
    row.map((v, c) => v + (r === c) * 0.05 * zoom),
  );
  const factor = cholesky(Float64Array.from(damped), pixels);
  return { forward, backward: transposed(forward).map((column) => [...solveCholesky(factor, column)]) };
}

test.each([
  [
    { width: 45, height: 13, margin: 2, frames: 2 },
    { zoom: 2, width: 1.1 },
  ],
  [
    { width: 7, height: 42, margin: 1, frames: 2 },
    { zoom: 3, width: 0.8 },
  ],
  [
    { width: 3, height: 2, margin: 4, frames: 1 },
    { zoom: 2, width: 2.4 },
  ],
])('the preconditioned blur on %o at %o is that of dense matrices', async (camera, optics) => {
  const { arena, job } = host;
  const blur = createFineBlur(arena, camera, optics);
  const random = seededRandom(1);
  const noise = (rows, columns) =>
    Array.from({ length: camera.frames }, () =>
      Array.from({ length: rows }, () => Array.from({ length: columns }, () => random.normal())),
    );
  const [down, across] = [camera.height, camera.width].map((pixels) => denseAxis(pixels, camera.margin, optics));
  const both = (name, frame) => times(times(down[name], frame), transposed(across[name]));
  const padded = (frames) =>
    Float32Array.from(
      frames.flat().flatMap((row) => Array.from({ length: 4 * gridQuads(blur.grid) }, (_, x) => row[x] ?? 0)),
    );
  const check = async (mode, input, expected) => {
    const output = arena.storage('output', gridLength(blur.grid));
    await job.run(blur.apply(mode, arena.filled('input', input), output));
    const [got, wanted] = [await download(job.gpu, output, gridLength(blur.grid)), padded(expected)];
    const squares = (values) => values.reduce((sum, value) => sum + value * value, 0);
    // The bands are cut off at a few parts in ten thousand.
    expect(Math.sqrt(squares(got.map((value, i) => value - wanted[i])) / squares(wanted))).toBeLessThan(3e-3);
  };

  const frames = noise(camera.height, camera.width);
  await check(
    'adjoint',
    toGrid(camera, frames.flat(2)),
    frames.map((frame) => both('backward', frame)),
  );
  const sources = noise(gridRows(blur.grid), across.backward.length);
  await check(
    'gram',
    padded(sources),
    sources.map((frame) => both('backward', both('forward', frame))),
  );
});
