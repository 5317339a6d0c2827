import { expect, test } from 'vitest';
import { readDarkFrames } from '../../src/engine/localize/dark-frames.ts';
import { cameraFor } from '../../src/localize/table.ts';
import { blinkingMovie } from '../../src/simulate/blinking/movie.ts';
import { BLINKING_PRESETS } from '../../src/simulate/blinking/spec.ts';

const spec = { ...BLINKING_PRESETS.sparse, frames: 20 };

test('dark frames give the offset and the read noise, whatever their hot pixels', async () => {
  const { source } = blinkingMovie({ ...spec, count: 0, haze: 0 }, 'dark.tif');
  expect(await readDarkFrames(source)).toEqual({
    name: 'dark.tif',
    offset: expect.closeTo(200, 0),
    readNoise: expect.closeTo(12, 0),
  });
});

test('a movie with molecules, or one frame, is refused as dark frames', async () => {
  await expect(readDarkFrames(blinkingMovie(spec).source)).rejects.toThrow(/not dark frames/);
  await expect(readDarkFrames(blinkingMovie({ ...spec, frames: 1 }).source)).rejects.toThrow(/at least two/);
});

test('photon counts are in doubt until both the gain and the offset are known', () => {
  // An EMCCD with 8 counts to a photon, an offset of 200 and a read noise of 12, under 50 photons.
  const model = { noise: { sigma: Math.sqrt(144 + 16 * 400), gain: 16 }, level: 600 };
  const dark = { name: 'dark.tif', offset: 200, readNoise: 12 };
  expect(cameraFor(model, {})).toMatchObject({
    gain: 16,
    offset: expect.closeTo(191),
    doubt: expect.stringMatching(/EMCCD.*read noise/),
  });
  expect(cameraFor(model, { dark }).doubt).toMatch(/EMCCD shows half its photons\./);
  expect(cameraFor(model, { dark, emccd: true })).toMatchObject({ gain: 8, offset: 200, doubt: null });
  expect(cameraFor(model, { dark, gain: 7, offset: 0 })).toMatchObject({ gain: 7, offset: 0, doubt: null });
});
