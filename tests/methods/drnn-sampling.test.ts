import { expect, test } from 'vitest';
import samplingSource from '../../shaders/drnn/sampling.wgsl?raw';
import hashSource from '../../shaders/hash.wgsl?raw';
import { packUniform } from '../../src/gpu/arena.ts';
import { extractPatches } from '../../src/methods/drnn/extract.ts';
import { roundUp } from '../../src/methods/drnn/network.ts';
import { gridUniform, toGrid } from '../../src/operators/grid.ts';
import { windowOf } from '../oracles/drnn.ts';
import { useGpu } from '../support/gpu.ts';
import { paddedRows, pixelCount, rowsOf } from '../support/layout.ts';

const host = useGpu();

/** Blocks can start in 5 columns and on 4 lines of each frame. */
const GRID = { width: 7, height: 6, margin: 0, frames: 3 };
const [PATCH, BLOCK] = [7, 3];

/** Each pixel holds its own index, so a target's first value tells where it was taken. */
async function sampled(grid, { count = 50, seed = 1, step = 0, firstLine = 0, lines = 12 }) {
  const { arena, job } = host;
  const indices = Float32Array.from({ length: pixelCount(grid) }, (_, i) => i);
  const frames = arena.filled('frames', toGrid(grid, indices));
  const placement = {
    shader: { label: 'sampling', sources: [hashSource, samplingSource] },
    bindings: {
      grid: arena.uniform('grid', gridUniform(grid)),
      sampling: arena.uniform('sampling', packUniform([BLOCK, seed, firstLine, lines])),
      steps_taken: arena.filled('steps taken', Uint32Array.of(step)),
    },
  };
  const windows = async (size) => {
    const patches = arena.storage('patches', count * roundUp(size * size, 4));
    await job.run([extractPatches(arena, placement, { count, size, block: BLOCK }, { frames, patches })]);
    return host.read(patches);
  };
  const [patches, targets] = [await windows(PATCH), await windows(BLOCK)];
  const area = grid.width * grid.height;
  const origins = rowsOf(targets, targets.length / count).map(([index]) => ({
    x: index % grid.width,
    y: Math.floor((index % area) / grid.width),
    frame: Math.floor(index / area),
  }));
  return { frames: rowsOf(indices, area), patches, targets, origins };
}

test.each([
  [GRID, 12],
  [{ width: 2, height: 1, margin: 1, frames: 4 }, 4],
])('each patch is centred on its target, mirrored at the borders of %o', async (grid, lines) => {
  const { frames, patches, targets, origins } = await sampled(grid, { lines });
  const windows = (size, reach) =>
    origins.map(({ x, y, frame }) => windowOf(grid, frames[frame], x - reach, y - reach, size));
  expect(targets).toEqual(paddedRows(windows(BLOCK, 0)));
  expect(patches).toEqual(paddedRows(windows(PATCH, 2)));
});

test('blocks start evenly on all the given lines and on no other, and lie inside their frame', async () => {
  const { origins } = await sampled(GRID, { count: 6000, firstLine: 3, lines: 6 });
  const tally = {};
  for (const { x, y, frame } of origins) tally[[frame, y, x]] = (tally[[frame, y, x]] ?? 0) + 1;
  const places = ['0,3', '1,0', '1,1', '1,2', '1,3', '2,0'].flatMap((line) =>
    [0, 1, 2, 3, 4].map((x) => `${line},${x}`),
  );
  expect(Object.keys(tally).sort()).toEqual(places);
  // 200 a place, give or take four deviations.
  for (const count of Object.values(tally)) expect(Math.abs(count - 200)).toBeLessThan(56);
});

test('a draw repeats for one seed and step, and shares next to nothing with another', async () => {
  const grid = { width: 102, height: 102, margin: 0, frames: 1 };
  const draw = async (options) =>
    (await sampled(grid, { lines: 100, ...options })).origins.map(({ x, y }) => `${x},${y}`);
  const first = await draw({});
  expect(await draw({})).toEqual(first);
  for (const other of [{ seed: 2 }, { step: 1 }, { seed: 0, step: 1 }]) {
    expect((await draw(other)).filter((place) => first.includes(place)).length).toBeLessThan(4);
  }
});
