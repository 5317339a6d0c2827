import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { guessSceneKind } from '../../src/calibrate/scene-kind.ts';
import { seededRandom } from '../../src/core/random.ts';
import type { PixelSource } from '../../src/core/stack.ts';
import { openStack } from '../../src/formats/open-stack.ts';
import { PAPER_SPIKES, STORM_MOVIE, simulatedSource, simulateFrame } from '../../src/simulate/movies.ts';
import { blobOf } from '../formats/blobs.ts';
import { blurred, drawn, FIRST, mapped, noisy, opened, planeOf, sourceOf } from './pictures.ts';

const kindOf = async (source: PixelSource) => (await guessSceneKind(source, FIRST)).kind;
const cell = (shift = 0) =>
  blurred(drawn(300, (x, y) => (Math.hypot(x - 90 - shift, (y - 200) / 1.3) < 25 ? 400 : 100)));

describe('spikes', () => {
  test.each([
    ["the paper's frames", PAPER_SPIKES],
    ['a STORM movie', STORM_MOVIE],
    ['a dense movie', { ...STORM_MOVIE, count: 500 }],
    ['one frame', { ...STORM_MOVIE, frames: 1 }],
    ['wide spots', { ...STORM_MOVIE, frames: 1, count: 15, psf: { kind: 'gaussian', sigma: 3 } }],
    ['a few spots in a large field', { ...PAPER_SPIKES, width: 1000, height: 700, frames: 1, count: 5, noise: 2 }],
    ['noise alone', { ...PAPER_SPIKES, count: 0 }],
  ])('%s', async (_, spec) => {
    expect(await kindOf(simulatedSource('movie', spec, 'observed'))).toBe('spikes');
  });

  test('molecules that blink over a bright, steady structure', async () => {
    const frames = Array.from({ length: 6 }, (_, i) => simulateFrame(STORM_MOVIE, 9 * i).observed);
    const source = sourceOf(...frames.map((frame) => mapped(frame, (value, x) => value + (x % 40 < 20 ? 3000 : 0))));
    expect(await guessSceneKind(source, FIRST)).toEqual({ kind: 'spikes', origin: 'guessed: spots that blink' });
  });

  const data = process.env.RESOLVENT_DATA;
  test.skipIf(!data)('the localization movies, whole and frame by frame (set RESOLVENT_DATA)', async () => {
    const folder = join(data, 'localization');
    for (const name of readdirSync(folder).filter((entry) => !entry.includes('.'))) {
      const movie = await openStack([blobOf(name, readFileSync(join(folder, name, 'stack.tif')))]);
      expect(await kindOf(movie), name).toBe('spikes');
      const info = await movie.indexed;
      let misses = 0;
      for (let frame = 0; frame < info.frames; frame++) {
        if ((await kindOf(sourceOf({ ...info, values: await movie.read(FIRST, frame, 1) }))) !== 'spikes') misses++;
      }
      expect(misses / info.frames, name).toBeLessThan(0.02);
    }
  });
});

describe('images', () => {
  test.each(['camera', 'cell', 'chelsea', 'coffee', 'rocket'])(
    '%s, as it is, and in grey and blurred',
    async (name) => {
      const source = await opened(`public/pictures/${name}.png`);
      expect(await kindOf(source)).toBe('image');
      expect(await kindOf(sourceOf(noisy(blurred(await planeOf(source)), 5)))).toBe('image');
    },
  );

  test('one cell on a dark field, with hot pixels and gaps', async () => {
    const random = seededRandom(1);
    const flawed = (value: number) => [4000, Number.NaN][random.integer(2000)] ?? value;
    expect(await kindOf(sourceOf(mapped(noisy(cell(), 8), flawed)))).toBe('image');
  });

  test('a time-lapse of a crawling cell', async () => {
    expect(await kindOf(sourceOf(...[0, 1, 2, 3, 4, 5].map((t) => noisy(cell(3 * t), 8, t))))).toBe('image');
  });
});

test.each([1, 2, 7, 20])('a frame of %i pixels a side gets an answer', async (side) => {
  expect(await kindOf(sourceOf(drawn(side, () => 9)))).toBe('spikes');
});
