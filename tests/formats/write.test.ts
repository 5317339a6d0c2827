import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openStack } from '../../src/formats/open-stack.ts';
import { type TiffLayout, writeFloatTiff } from '../../src/formats/tiff/write.ts';
import { blobOf, corners, joined, sparseBlob } from './blobs.ts';

const LAYOUT: TiffLayout = { width: 3, height: 2, frames: 2, depth: 1, channels: 1, pixelSizeNm: null };
const upTo = (max: number) => fc.integer({ min: 1, max });

test('what is written is read back, bit for bit', async () => {
  const layouts = fc.record({
    width: upTo(9),
    height: upTo(9),
    frames: upTo(8),
    depth: upTo(4),
    channels: upTo(4),
    colour: fc.boolean(),
    pixelSizeNm: fc.option(fc.double({ min: 0.01, max: 1e6, noNaN: true })),
    sampleType: fc.constantFrom('float32' as const, 'uint16' as const),
  });
  const roundTrip = fc.asyncProperty(layouts, upTo(30), fc.nat(), async (layout, rowsPerItem, seed) => {
    const { pixelSizeNm, ...sizes } = layout;
    const { frames, depth, channels } = layout;
    const pixels = layout.width * layout.height;
    const length = pixels * frames * channels;
    const { buffer } = Uint32Array.from({ length }, (_, i) => Math.imul(i + seed, 0x9e3779b1));
    const values = layout.sampleType === 'uint16' ? new Uint16Array(buffer, 0, length) : new Float32Array(buffer);
    const items = [];
    for (let at = 0; at < length; at += rowsPerItem * layout.width)
      items.push(values.subarray(at, at + rowsPerItem * layout.width));

    const stack = await openStack([blobOf('out.tif', await joined(writeFloatTiff(layout, items)))]);
    const info = await stack.indexed;
    const colour = layout.colour && channels >= 3;
    expect(info).toMatchObject({ ...sizes, colour, depth: frames % depth === 0 ? depth : 1, notices: [] });
    if (pixelSizeNm === null) expect(info.pixelSizeNm).toBeNull();
    else expect((info.pixelSizeNm ?? 0) / pixelSizeNm).toBeCloseTo(1, 5);
    for (let channel = 0; channel < channels; channel++) {
      const read = await stack.read({ channel, position: 0 }, 0, frames);
      const planes = Array.from({ length: frames }, (_, frame) => (frame * channels + channel) * pixels);
      expect(Array.from(read)).toEqual(planes.flatMap((at) => Array.from(values.subarray(at, at + pixels))));
    }
  });
  await fc.assert(roundTrip, { seed: 1, numRuns: 100 });
});

test('every plane has a directory, for readers that ignore the description', async () => {
  const frames = 5000;
  const values = Float32Array.from({ length: frames }, (_, i) => i);
  const bytes = Buffer.from(await joined(writeFloatTiff({ ...LAYOUT, width: 1, height: 1, frames }, [values])));
  bytes.write('Nobody', bytes.indexOf('ImageJ'));
  expect(await corners(await openStack([blobOf('out.tif', bytes)]))).toEqual(Array.from(values));
});

test('a stack past 4 GB is written without copying, and read back', async () => {
  const layout = { ...LAYOUT, width: 1024, height: 1024, frames: 1100, pixelSizeNm: 108 };
  const [blank, last] = [new Float32Array(2 ** 20), new Float32Array(2 ** 20).fill(7)];
  const planes = Array.from({ length: layout.frames }, (_, i) => (i === layout.frames - 1 ? last : blank));
  const pieces: [number, Uint8Array][] = [];
  let size = 0;
  for await (const piece of writeFloatTiff(layout, planes)) {
    pieces.push([size, piece]);
    size += piece.length;
  }
  expect(size).toBeGreaterThan(2 ** 32);
  expect(pieces[1][1].buffer).toBe(blank.buffer);

  const file = sparseBlob('out.tif', size, pieces);
  const stack = await openStack([file]);
  expect(await stack.indexed).toMatchObject({ frames: 1100, pixelSizeNm: 108, notices: [] });
  expect(file.reads).toBe(2);
  const series = { channel: 0, position: 0 };
  const end = await stack.read(series, 1098, 2);
  expect([end[2 ** 20 - 1], end[2 ** 20], end.at(-1)]).toEqual([0, 7, 7]);
  await expect(stack.read(series, 0, 1100)).rejects.toThrow(/too many to hold in memory/);
});

test.each([
  [[new Float32Array(6)], /Expected 2 planes but got 1/],
  [[new Float32Array(18)], /Expected 2 planes but got more/],
  [[new Float32Array(7)], /whole rows of 3 values/],
  [[new Uint16Array(24)], /in float32/],
])('wrong planes throw (%#)', async (planes, message) => {
  await expect(joined(writeFloatTiff(LAYOUT, planes))).rejects.toThrow(message);
});
