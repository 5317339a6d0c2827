import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { openStack } from '../../src/formats/open-stack.ts';
import { blobOf, FIXTURES } from './blobs.ts';

const originals = new Map(
  readdirSync(join(FIXTURES, 'made'))
    .filter((name) => name.includes('.'))
    .sort()
    .map((name) => [name, readFileSync(join(FIXTURES, 'made', name))]),
);

/** Directories and metadata sit near the ends of a file, so most edits go there. Negative places count from the end. */
const places = fc.oneof(fc.nat(300), fc.integer({ min: -1000, max: 1000 }), fc.nat(60_000));
const edits = fc.array(fc.tuple(places, fc.oneof(fc.constantFrom(0, 1, 255), fc.nat(255))), { maxLength: 8 });
const cuts = fc.oneof({ arbitrary: fc.constant(0), weight: 4 }, { arbitrary: fc.nat(9000), weight: 1 });

test('a mutated file gives whole frames or a one-line refusal', async () => {
  const property = fc.asyncProperty(fc.constantFrom(...originals.keys()), edits, cuts, async (name, changes, cut) => {
    const bytes = Uint8Array.from(originals.get(name) as Uint8Array);
    for (const [at, value] of changes) bytes[(at + bytes.length) % bytes.length] = value;
    try {
      const stack = await openStack([blobOf('x.tif', bytes.subarray(0, Math.max(0, bytes.length - cut)))]);
      const { width, height, frames, depth, channels, positions } = await stack.indexed;
      expect(frames % depth).toBe(0);
      const values = await stack.read({ channel: channels - 1, position: positions - 1 }, 0, frames);
      expect(values.length).toBe(width * height * frames);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      expect(error.message).toMatch(/^x\.tif: .+$/);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: Number(process.env.RESOLVENT_MUTATIONS ?? 2000) });
}, 600_000);
