import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sum } from '../../src/core/statistics.ts';
import { decodeDrnnLayers } from '../../src/formats/model-file.ts';
import { decodeSafetensors } from '../../src/formats/safetensors.ts';
import { createPatchRestorer } from '../../src/methods/drnn/restorer.ts';
import { toGrid } from '../../src/operators/grid.ts';
import { restoreFrame } from '../oracles/drnn.ts';
import { expectClose } from '../support/close.ts';
import { useGpu, withBothWorkgroupSizes } from '../support/gpu.ts';
import { randomDrnnLayers, randomValues } from '../support/inputs.ts';
import { pixelCount, rowsOf } from '../support/layout.ts';

const host = useGpu();

const GRID = { width: 13, height: 11, margin: 1, frames: 5 };
/** Patches of 7 and blocks of 3. No size is a multiple of 4. */
const LAYERS = randomDrnnLayers([49, 37, 10, 9]);
const framesOn = (grid) => randomValues(pixelCount(grid), 1, 0, 1);

async function restored(layers, grid, frames, { scale = 1, ...options }) {
  const observed = host.arena.filled('observed', toGrid(grid, frames, scale));
  const restorer = createPatchRestorer(host.arena, grid, observed, { layers, scale }, options);
  // Blocks are added up, so a second run shows whether the first was cleared away.
  await restorer.run(host.job);
  await restorer.run(host.job);
  return host.read(restorer.estimate);
}

async function expectInferenceToAgree(layers, grid, options) {
  const frames = framesOn(grid);
  const expected = rowsOf(frames, grid.width * grid.height).flatMap((frame) => [
    ...restoreFrame(layers, grid, frame, options.stride),
  ]);
  expectClose(await restored(layers, grid, frames, options), toGrid(grid, expected, options.scale), 3e-6);
}

withBothWorkgroupSizes(host, () => {
  test.each([1, 2, 3])('whole frames agree with the oracle at stride %i', (stride) =>
    expectInferenceToAgree(LAYERS, GRID, { stride }),
  );
});

test.each([
  { width: 1, height: 1, margin: 0, frames: 1 },
  { width: 2, height: 9, margin: 2, frames: 2 },
  { width: 3, height: 3, margin: 0, frames: 3 },
  { width: 262, height: 2, margin: 0, frames: 1 },
])('frames of %o agree with the oracle', (grid) => expectInferenceToAgree(LAYERS, grid, { stride: 2 }));

test.each([
  [1, 1, 1],
  [5, 1, 1],
  [8, 4, 3],
  [9, 5, 2],
])('patches of %i and blocks of %i agree with the oracle at stride %i', (patch, block, stride) =>
  expectInferenceToAgree(randomDrnnLayers([patch ** 2, 6, block ** 2]), GRID, { stride }),
);

// At stride 2 a frame is five rows of six blocks, and the widest layer has 52 floats.
const floatsFor = (rowsOfBlocks) => rowsOfBlocks * 6 * 52;

test.each([
  ['two frames', floatsFor(10)],
  ['one frame', floatsFor(5)],
  ['two rows', floatsFor(2)],
  ['less than a row', 1],
])('chunks of %s agree with the oracle', (_, chunkFloats) =>
  expectInferenceToAgree(LAYERS, GRID, { stride: 2, chunkFloats }),
);

test.each([10, 2])("a frame's result does not depend on its batch, in chunks of %i rows", async (rows) => {
  const [frames, options] = [framesOn(GRID), { stride: 2, chunkFloats: floatsFor(rows) }];
  const alone = [];
  for (const frame of rowsOf(frames, GRID.width * GRID.height)) {
    alone.push(...(await restored(LAYERS, { ...GRID, frames: 1 }, frame, options)));
  }
  expect([...(await restored(LAYERS, GRID, frames, options))]).toEqual(alone);
});

test.each([1e-6, 3e4])('scaling the data and the model by %d scales the result', (scale) =>
  expectInferenceToAgree(LAYERS, GRID, { stride: 2, scale }),
);

const data = process.env.RESOLVENT_DATA;
test.skipIf(!data)(
  "the paper's trained network agrees with the oracle (set RESOLVENT_DATA to the data folder)",
  async () => {
    const file = readFileSync(join(data, '../reference/drnn-paper-kernel1.safetensors'));
    const layers = decodeDrnnLayers(decodeSafetensors(file).tensors);
    expect(layers.map(({ outputs }) => outputs)).toEqual([1024, 1024, 1024, 1024, 121]);
    const grid = { width: 19, height: 15, margin: 0, frames: 1 };
    const softEdge = (i) => 0.5 + 0.3 * Math.tanh(((i % 19) + 0.5 * Math.floor(i / 19) - 12) / 4);
    const frame = randomValues(19 * 15, 1, -0.03, 0.03).map((noise, i) => softEdge(i) + noise);
    const expected = restoreFrame(layers, grid, frame, 3);
    expectClose(await restored(layers, grid, frame, {}), toGrid(grid, expected), 1e-5);
    // Wrongly decoded weights would agree too, but would not keep the picture's brightness.
    expectClose([sum(expected)], [sum(frame)], 0.05);
  },
);
