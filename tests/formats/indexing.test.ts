import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { openStack } from '../../src/formats/open-stack.ts';
import { blobOf, corners, intercepted } from './blobs.ts';
import { buildTiff, flatPage } from './build-tiff.ts';

const SERIES = { channel: 0, position: 0 };
const range = (length: number) => Array.from({ length }, (_, i) => i);
const movie = (frames: number) => range(frames).map((i) => flatPage(i));

describe('background indexing', () => {
  test('frame 0 is readable before the index is complete, and a later frame waits for it', async () => {
    let release = () => {};
    const gate = new Promise<void>((resolve) => {
      release = resolve;
    });
    const stack = await openStack([intercepted(buildTiff('a.tif', movie(9), { gap: 1e6 }), 4e6, () => gate)]);
    const last = stack.read(SERIES, 8, 1);
    expect(await stack.read(SERIES, 0, 1)).toEqual(new Uint16Array(8));
    expect(stack.info.frames).toBeLessThan(9);
    release();
    expect((await last)[0]).toBe(8);
    expect((await stack.indexed).frames).toBe(9);
  });

  test('a file that vanishes during indexing fails the reads that need the rest', async () => {
    const file = intercepted(buildTiff('a.tif', movie(9), { gap: 1e6 }), 4e6, () => Promise.reject(new Error('gone')));
    const stack = await openStack([file]);
    // With nobody listening to `indexed` yet, an unhandled rejection here would fail the run.
    await new Promise((resolve) => setTimeout(resolve));
    await expect(stack.read(SERIES, 8, 1)).rejects.toThrow(/^a\.tif: .*changed, moved or deleted/);
    await expect(stack.indexed).rejects.toBeInstanceOf(InputError);
    expect((await stack.read(SERIES, 1, 1))[0]).toBe(1);
  });

  test('a file that shrinks after it was opened is named', async () => {
    const file = buildTiff('a.tif', movie(3));
    const stack = await openStack([file]);
    await stack.indexed;
    file.slice = blobOf('a.tif', new Uint8Array(100)).slice;
    await expect(stack.read(SERIES, 0, 3)).rejects.toThrow(/^a\.tif: .*changed/);
  });

  test('a frame, channel or position that is not there is refused', async () => {
    const stack = await openStack([buildTiff('a.tif', movie(3))]);
    await expect(stack.read(SERIES, 2, 2)).rejects.toThrow('a.tif: there is no frame 4: the stack has 3');
    await expect(stack.read({ channel: 1, position: 0 }, 0, 1)).rejects.toThrow('no channel 2');
    await expect(stack.read({ channel: 0, position: 1 }, 0, 1)).rejects.toThrow('no position 2');
  });
});

describe('Blob reads', () => {
  test('100,000 pages are indexed and read in a few reads', async () => {
    const file = buildTiff('a.tif', movie(100_000));
    const stack = await openStack([file]);
    expect(await corners(stack)).toEqual(range(100_000).map((i) => i % 65_536));
    expect(file.reads).toBeLessThan(16);
  });

  test('frames with directories between them come in one read', async () => {
    const pages = range(300).map((i) => ({ pixels: new Uint16Array(1024).fill(i), tags: { 256: 32, 257: 32 } }));
    const file = buildTiff('a.tif', pages);
    const stack = await openStack([file]);
    await stack.indexed;
    file.reads = 0;
    const values = await stack.read(SERIES, 0, 300);
    expect([values.length, values.findIndex((value, i) => value !== i >> 10)]).toEqual([300 * 1024, -1]);
    expect(file.reads).toBe(1);
  });

  test('a BigTIFF with offsets past 4 GB is indexed without reading what lies between its directories', async () => {
    const file = buildTiff('big.tif', movie(7), { big: true, gap: 1.5e9 });
    expect(await corners(await openStack([file]))).toEqual(range(7));
    expect(file.bytesRead).toBeLessThan(200_000);
  });
});

describe('limits', () => {
  const ome = '<OME><Image><Pixels SizeX="4" SizeY="2" SizeT="9000000"><TiffData/></Pixels></Image></OME>';
  test.each([
    [{ 256: 16_385 }, /limit is 16384 pixels a side/],
    [{ 256: 16_384, 257: 16_384, 258: 64, 339: 3, 259: 8 }, /once decoded; the limit/],
    [{ 256: 16_384, 257: 16_384, 259: 8 }, /too few bytes for its stated size/],
    [{ 270: ome }, /9000000 planes; the limit is 4000000/],
    [{ 259: 7 }, /compression 7 \(JPEG\)/],
  ])('%j is refused', async (tags, message) => {
    await expect(openStack([buildTiff('a.tif', [flatPage(0, tags)])])).rejects.toThrow(message);
  });
});
