import { expect, test } from 'vitest';
import { createFrameLoader, createFrameReader } from '../../src/operators/frames.ts';
import { toGrid } from '../../src/operators/grid.ts';
import { sourceShape, withoutMargin } from '../oracles/blur.ts';
import { expectClose } from '../support/close.ts';
import { useGpu } from '../support/gpu.ts';
import { randomValues } from '../support/inputs.ts';
import { pixelCount, sourcesToGrid } from '../support/layout.ts';

const host = useGpu();

// Frames of an odd number of samples start in the middle of a word.
const GRIDS = [
  { width: 1, height: 1, margin: 0, frames: 1 },
  { width: 7, height: 3, margin: 1, frames: 3 },
  { width: 531, height: 3, margin: 2, frames: 2 },
];

const SAMPLE_TYPES = [
  ['uint8', Uint8Array, 0, 255],
  ['int8', Int8Array, -128, 127],
  ['uint16', Uint16Array, 0, 65_535],
  ['int16', Int16Array, -32_768, 32_767],
  ['uint32', Uint32Array, 0, 2 ** 32 - 1],
  ['int32', Int32Array, -(2 ** 31), 2 ** 31 - 1],
  ['float32', Float32Array, -1e6, 1e6],
  ['float64', Float64Array, -1e-3, 1e-3],
];

async function loaded(grid, sampleType, samples, map, drifts) {
  const loader = createFrameLoader(host.arena, grid, sampleType);
  if (map) loader.setMap(map);
  await loader.load(host.job, samples, drifts);
  return host.read(loader.values);
}

test.each(SAMPLE_TYPES)('%s frames are unpacked, less their drifting background', async (type, Samples, low, high) => {
  for (const grid of GRIDS) {
    const samples = Samples.from(randomValues(pixelCount(grid), 1, low, high));
    samples[samples.length - 1] = low;
    samples[0] = high;
    // WGSL may round a large integer either way.
    expectClose(await loaded(grid, type, samples), toGrid(grid, samples), 2 ** -23);

    const area = grid.width * grid.height;
    const map = randomValues(area, 2, 0, high / 4);
    const [offsets, gains] = [randomValues(grid.frames, 3, 0, high / 8), randomValues(grid.frames, 4, 0.5, 1.5)];
    const drifts = Float32Array.from([...offsets].flatMap((offset, frame) => [offset, gains[frame]]));
    const expected = Array.from(samples, (sample, i) => {
      const frame = Math.floor(i / area);
      return sample - offsets[frame] - gains[frame] * map[i % area];
    });
    expectClose(await loaded(grid, type, samples, map, drifts), toGrid(grid, expected), 3e-7);
  }
});

test.each([
  ['NaN', Number.NaN],
  ['infinity', Number.POSITIVE_INFINITY],
  ['minus infinity', Number.NEGATIVE_INFINITY],
])('%s takes the mean of its finite neighbours in the frame, or else the background', async (_, bad) => {
  const grid = { width: 4, height: 3, margin: 1, frames: 2 };
  const first = [
    [1, 2, 4, 8],
    [16, bad, bad, 32],
    [64, 128, 256, bad],
  ];
  const filled = [
    [1, 2, 4, 8],
    [16, (1 + 2 + 4 + 16 + 64 + 128 + 256) / 7, (2 + 4 + 8 + 32 + 128 + 256) / 6, 32],
    [64, 128, 256, (32 + 256) / 2],
  ];
  const samples = Float32Array.of(...first.flat(), ...Array(12).fill(bad));
  const frames = await loaded(grid, 'float32', samples, new Float32Array(12).fill(5), Float32Array.of(0, 1, 3, 2));
  expectClose(frames, toGrid(grid, [...filled.flat().map((value) => value - 5), ...Array(12).fill(0)]), 3e-7);
});

test('a pixel on an edge counts each of its neighbours once', async () => {
  const grid = { width: 3, height: 2, margin: 0, frames: 1 };
  const frames = await loaded(grid, 'float32', Float32Array.of(1, Number.NaN, 2, 4, 8, 16));
  expectClose(frames, toGrid(grid, [1, 31 / 5, 2, 4, 8, 16]), 3e-7);
});

test('batch after batch makes the round trip, with a short one last and no read awaited in between', async () => {
  const { arena, job } = host;
  const grid = GRIDS[1];
  const loader = createFrameLoader(arena, grid, 'uint16');
  const read = createFrameReader(arena, grid, loader.values);
  const batches = [3, 3, 3, 3, 3, 3, 1].map((frames, i) => Uint16Array.from(randomValues(21 * frames, i, 0, 65_535)));
  const results = [];
  for (const batch of batches) {
    await loader.load(job, batch);
    results.push(read(batch.length / 21));
  }
  expect(await Promise.all(results)).toEqual(batches.map((batch) => Float32Array.from(batch)));
});

test.each(GRIDS)('packing drops the margin of %o', async (grid) => {
  const sources = randomValues(pixelCount(sourceShape(grid)), 1);
  const read = createFrameReader(host.arena, grid, host.arena.filled('frames', sourcesToGrid(grid, sources)));
  expect(await read(grid.frames)).toEqual(Float32Array.from(withoutMargin(grid, sources)));
});
