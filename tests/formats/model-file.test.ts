import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BAND_GROUPS } from '../../src/core/bands.ts';
import { InputError } from '../../src/core/errors.ts';
import { DEFAULT_SETTINGS } from '../../src/core/settings.ts';
import { untrainedModel } from '../../src/engine/training.ts';
import {
  encodeAnyPsfModel,
  encodeModel,
  readAnyPsfModelFile,
  readCheckpointFile,
  readEitherModelFile,
  readModelFile,
} from '../../src/formats/model-file.ts';
import { decodeSafetensors, encodeSafetensors } from '../../src/formats/safetensors.ts';
import { encodeSettings, readSettingsFile } from '../../src/formats/settings-file.ts';
import { blobOf } from './blobs.ts';

const psf = { kind: 'measured', width: 3, height: 2, values: [1, 2, 0.5, 3, 4, 1] };
const scene = {
  psf,
  noise: { sigma: 2.5, gain: 1 },
  sources: { density: 0.01, brightness: 90, spread: 0.3, onGrid: false },
};
const models = {
  bd2n2: untrainedModel({ method: 'bd2n2', scene, layers: 3, seed: 4 }),
  drnn: untrainedModel({ method: 'drnn', scene, seed: 4 }),
};
const stored = (name) => blobOf(name, readFileSync(new URL(`../fixtures/stored/${name}`, import.meta.url)));

function edited(model, edit) {
  const file = decodeSafetensors(encodeModel(model));
  edit(file);
  return blobOf('m.safetensors', encodeSafetensors(file));
}

/** Either outcome is right for a damaged file; any other error is not. */
async function outcomeOf(reading) {
  const error = await reading.then(
    () => undefined,
    (caught) => caught,
  );
  if (!error) return 'read';
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(/^damaged: [^\n]+$/);
  return 'refused';
}

test.each(Object.entries(models))('a %s model comes back exactly', async (_, model) => {
  expect(await readModelFile(blobOf('m', encodeModel(model)))).toEqual(model);
});

test('a BD²N² model for images has a row for each group of bands in each layer', async () => {
  const parameters = new Float32Array(64 * BAND_GROUPS.image * 8).map((_, i) => i);
  const model = { ...models.bd2n2, scene: 'image', parameters };
  expect(await readModelFile(blobOf('m', encodeModel(model)))).toEqual(model);
  const short = encodeModel({ ...model, parameters: parameters.subarray(8) });
  await expect(readModelFile(blobOf('m', short))).rejects.toThrow(/rows, and a layer takes/);
});

test('an any-PSF model comes back, a DRNN to within float16', async () => {
  const bd2n2 = { method: 'bd2n2', origin: 'Here', parameters: new Float32Array(BAND_GROUPS.image * 8).fill(0.1) };
  expect(await readAnyPsfModelFile(blobOf('m', encodeAnyPsfModel(bd2n2)))).toEqual(bd2n2);
  const layer = { inputs: 9, outputs: 1, bias: Float32Array.of(-2), t: Float32Array.of(0) };
  const trunkOf = (...weights) => ({
    method: 'drnn',
    origin: 'There',
    layers: [{ ...layer, weight: Float32Array.of(...weights, 0, 1, -1.5, 65504, 2 ** -24) }],
  });
  const file = blobOf('m', encodeAnyPsfModel(trunkOf(0.1, 2049, 2051, 1e-9)));
  expect(await readAnyPsfModelFile(file)).toEqual(trunkOf(1638 / 16384, 2048, 2052, 0));
});

test('the two kinds of model are told apart', async () => {
  const anyPsf = blobOf('m', encodeAnyPsfModel({ method: 'drnn', origin: 'There', layers: models.drnn.layers }));
  const onePsf = blobOf('m', encodeModel(models.drnn));
  await expect(readModelFile(anyPsf)).rejects.toThrow(/it is an any-PSF model/);
  await expect(readAnyPsfModelFile(onePsf)).rejects.toThrow(/trained for one PSF/);
  expect((await readEitherModelFile(anyPsf)).origin).toBe('There');
  expect(await readEitherModelFile(onePsf)).toEqual(models.drnn);
});

test("a checkpoint is a model with the trainer's state", async () => {
  const state = [Float32Array.of(1, 2), Float32Array.of(3)];
  const file = blobOf('m', encodeModel(models.drnn, state));
  expect(await readCheckpointFile(file)).toEqual({ model: models.drnn, state });
  expect(await readModelFile(file)).toEqual(models.drnn);
  await expect(readCheckpointFile(blobOf('m', encodeModel(models.drnn)))).rejects.toThrow(/without the trainer's/);
});

test('safetensors has its published layout', () => {
  const bytes = Buffer.from(
    encodeSafetensors({
      metadata: { a: 'é' },
      tensors: new Map([['w', { shape: [2, 1], values: Float32Array.of(1.5, -2) }]]),
    }),
  );
  const end = 8 + Number(bytes.readBigUInt64LE(0));
  expect(JSON.parse(bytes.toString('utf8', 8, end))).toEqual({
    __metadata__: { a: 'é' },
    w: { dtype: 'F32', shape: [2, 1], data_offsets: [0, 8] },
  });
  expect([end % 8, bytes.length - end, bytes.readFloatLE(end), bytes.readFloatLE(end + 4)]).toEqual([0, 8, 1.5, -2]);
});

test('files of version 1 open', async () => {
  const bd2n2 = await readModelFile(stored('bd2n2-v1.safetensors'));
  expect(bd2n2).toMatchObject({
    method: 'bd2n2',
    scene: 'spikes',
    psf: { kind: 'gaussian', sigma: 1.25 },
    noise: { sigma: 2, gain: 0.5 },
    scale: 2,
  });
  expect(Array.from(bd2n2.parameters)).toEqual([1, -0.5, 0.25, 0, 0, 1.5, 0.125, 0.75]);
  const drnn = await readModelFile(stored('drnn-v1.safetensors'));
  expect(drnn.layers.map(({ weight, bias, t }) => [weight.length, ...bias, ...t])).toEqual([
    [18, 0.5, -0.5, 0, -1],
    [2, 0.25, 0],
  ]);
  expect(await readSettingsFile(stored('settings-v1.json'))).toEqual({
    ...DEFAULT_SETTINGS,
    psf: { kind: 'gaussian', sigma: 1, size: 3 },
    noise: 5,
    background: null,
    lambda: 2.5,
    iterations: 50,
    layers: 8,
    seed: 3,
    channel: 1,
    position: 0,
  });
});

test.each([
  [
    'a newer version',
    edited(models.bd2n2, ({ metadata }) => Object.assign(metadata, { version: '2' })),
    /version 2.*update/,
  ],
  ["another program's", edited(models.drnn, ({ metadata }) => delete metadata.format), /did not write it/],
  [
    'a missing tensor',
    edited(models.drnn, ({ tensors }) => tensors.delete('layers.1.bias')),
    /no tensor layers.1.bias/,
  ],
  [
    'a missing last layer',
    edited(models.drnn, ({ tensors }) => tensors.delete('layers.4.weight')),
    /no tensor layers.4.weight/,
  ],
  [
    'a NaN',
    edited(models.bd2n2, ({ tensors }) => tensors.get('parameters').values.fill(Number.NaN, 3, 4)),
    /not finite/,
  ],
  ['a negative scale', edited(models.bd2n2, ({ metadata }) => Object.assign(metadata, { scale: '-1' })), /scale/],
  ['a cut file', blobOf('m.safetensors', encodeModel(models.drnn).slice(0, -9)), /ends inside/],
  ['text', blobOf('m.safetensors', 'not a model at all'), /not a safetensors file/],
])('%s is refused by name', async (_, file, cause) => {
  await expect(readModelFile(file)).rejects.toThrow(cause);
});

test('a damaged model or settings file is read or refused, and nothing else', async () => {
  const originals = [
    [readModelFile, encodeModel(models.bd2n2)],
    [readSettingsFile, new TextEncoder().encode(encodeSettings({ ...DEFAULT_SETTINGS, psf }))],
  ];
  const outcomes = new Set();
  const damage = fc.array(fc.tuple(fc.nat(), fc.constantFrom(...Buffer.from('0129-.e"{}[],: \n\0ÿ'))), {
    minLength: 1,
    maxLength: 3,
  });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...originals), damage, async ([read, original], changes) => {
      const bytes = original.slice();
      for (const [place, byte] of changes) bytes[place % bytes.length] = byte;
      outcomes.add(await outcomeOf(read(blobOf('damaged', bytes))));
    }),
    { seed: 1, numRuns: 1500 },
  );
  expect(outcomes).toEqual(new Set(['read', 'refused']));
});

test('settings come back, also as an editor saves them', async () => {
  const settings = { ...DEFAULT_SETTINGS, psf, noise: 3, channel: 2 };
  const text = encodeSettings(settings);
  for (const saved of [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`])
    expect(await readSettingsFile(blobOf('s', saved))).toEqual(settings);
});

test.each([
  [{ lamda: 3 }, /lamda/],
  [{ layers: 0 }, /layers/],
  [{ noise: '3' }, /noise/],
  [{ version: 2 }, /"version" is 2/],
])('the setting %j is refused by name', async (change, cause) => {
  const text = JSON.stringify({ ...JSON.parse(encodeSettings(DEFAULT_SETTINGS)), ...change });
  await expect(readSettingsFile(blobOf('s.json', text))).rejects.toThrow(cause);
});
