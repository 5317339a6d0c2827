import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { decode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import type { NamedBlob } from '../../src/core/stack.ts';
import { openStack } from '../../src/formats/open-stack.ts';
import { encodePng } from '../../src/formats/png.ts';
import { blobOf, corners, sparseBlob } from './blobs.ts';
import { buildPng, type PngSpec, SAMPLES } from './build-png.ts';
import { buildTiff, flatPage } from './build-tiff.ts';

const stored = (name: string) => readFileSync(join(import.meta.dirname, '../fixtures/pictures', name));
const upTo = (max: number) => fc.integer({ min: 1, max });
const channelOf = (values: ArrayLike<number>, channel: number, of: number) =>
  Array.from(values).filter((_, i) => i % of === channel);
const spliced = (bytes: Buffer, at: number, added: ArrayLike<number>) =>
  Buffer.concat([bytes.subarray(0, at), Uint8Array.from(added), bytes.subarray(at)]);

async function read(file: Uint8Array | NamedBlob) {
  const stack = await openStack([file instanceof Uint8Array ? blobOf('x', file) : file]);
  const info = await stack.indexed;
  const planes: number[][] = [];
  for (let channel = 0; channel < info.channels; channel++) {
    planes.push(Array.from(await stack.read({ channel, position: 0 }, 0, 1)));
  }
  return { ...info, planes };
}

const rowPng = (colourType: PngSpec['colourType'], values: number[], more?: Partial<PngSpec>) =>
  buildPng({ width: values.length / SAMPLES[colourType], height: 1, depth: 8, colourType, values, ...more });

describe('PNG', () => {
  test('every colour type, depth, filter and interlacing gives the stored values', async () => {
    const depths = { 0: [1, 2, 4, 8, 16], 2: [8, 16], 3: [1, 2, 4, 8], 4: [8, 16], 6: [8, 16] };
    const specs = fc.record({
      kind: fc.constantFrom(
        ...([0, 2, 3, 4, 6] as const).flatMap((type) => depths[type].map((d) => [type, d] as const)),
      ),
      width: upTo(19),
      height: upTo(19),
      interlaced: fc.boolean(),
      filters: fc.array(fc.nat(4), { minLength: 1 }),
    });
    const palette = Array.from({ length: 768 }, (_, i) => (i * 7) % 256);
    const property = fc.asyncProperty(specs, fc.nat(), async ({ kind: [colourType, depth], ...spec }, seed) => {
      const samples = SAMPLES[colourType];
      const length = spec.width * spec.height * samples;
      const values = Array.from({ length }, (_, i) => Math.imul(i * i + seed, 0x9e3779b1) >>> (32 - depth));
      const chunks = colourType === 3 ? { PLTE: palette } : undefined;
      const planes = (colourType & 2 ? [0, 1, 2] : [0]).map((channel) =>
        chunks ? values.map((index) => palette[3 * index + channel]) : channelOf(values, channel, samples),
      );
      expect(await read(buildPng({ ...spec, colourType, depth, values, chunks }))).toMatchObject({
        width: spec.width,
        height: spec.height,
        sampleType: depth === 16 ? 'uint16' : 'uint8',
        colour: planes.length === 3,
        lossy: false,
        planes,
      });
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });

  test.each(['camera', 'cell', 'chelsea', 'coffee', 'rocket'])('the bundled %s reads as in fast-png', async (name) => {
    const bytes = readFileSync(join(import.meta.dirname, `../../public/pictures/${name}.png`));
    const { data, channels } = decode(bytes);
    const { planes } = await read(bytes);
    expect(planes.length).toBe(channels);
    expect(data.every((value, i) => value === planes[i % channels][Math.floor(i / channels)])).toBe(true);
  });

  test.each([
    ['opaque RGBA', rowPng(6, [1, 1, 1, 255, 9, 9, 9, 255]), false],
    ['RGBA', rowPng(6, [1, 1, 1, 255, 9, 9, 9, 254]), true],
    ['16-bit grey and alpha', rowPng(4, [1, 65_535, 9, 255], { depth: 16 }), true],
    ['a palette', rowPng(3, [1, 0], { chunks: { PLTE: [9, 9, 9, 1, 1, 1], tRNS: [0] } }), true],
    ['a colour key', rowPng(0, [1, 9], { chunks: { tRNS: [0, 9] } }), true],
    ['an unused colour key', rowPng(2, [1, 1, 1, 9, 9, 9], { chunks: { tRNS: [0, 1, 0, 9, 0, 9] } }), false],
  ])('equal channels are grey, and transparency is dropped: %s', async (_, bytes, noticed) => {
    const notices = noticed ? [expect.stringMatching(/^x: its transparency/)] : [];
    expect(await read(bytes)).toMatchObject({ colour: false, planes: [[1, 9]], notices });
  });

  test.each([
    ['too few rows', rowPng(0, [1, 2], { height: 2 }), /damaged/],
    ['an unknown filter', rowPng(0, [1, 2], { filters: [5] }), /damaged/],
    ['an index past the palette', rowPng(3, [1], { chunks: { PLTE: [0, 0, 0] } }), /damaged/],
    ['a side past the limit', rowPng(0, [1], { height: 16_385 }), /1 x 16385.*limit is 16384/],
    ['far too few bytes for its size', rowPng(0, [1], { width: 16_384, height: 16_384 }), /cut short/],
  ])('a file with %s is refused', async (_, bytes, message) => {
    await expect(read(bytes)).rejects.toThrow(message);
  });

  test('what is written is read back by fast-png', async () => {
    const pictures = fc.record({ width: upTo(40), height: upTo(40), depth: fc.constantFrom(8 as const, 16 as const) });
    const property = fc.asyncProperty(pictures, fc.constantFrom(1, 3), async (picture, channels) => {
      const Values = picture.depth === 8 ? Uint8Array : Uint16Array;
      const data = Values.from({ length: picture.width * picture.height * channels }, (_, i) => i * i * 977);
      const planes = Array.from({ length: channels }, (_, channel) => Values.from(channelOf(data, channel, channels)));
      const bytes = await encodePng({ ...picture, planes });
      const { data: found, ...header } = decode(bytes, { checkCrc: true });
      expect(header).toMatchObject({ ...picture, channels });
      expect(data.every((value, i) => value === found[i])).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 40, examples: [[{ width: 700, height: 300, depth: 16 }, 3]] });
  });
});

describe('JPEG', () => {
  const baseline = stored('baseline.jpg');
  const scanAt = baseline.indexOf('ffda', 0, 'hex');

  test.each(['baseline', 'progressive', 'full-chroma', 'restarts', 'grey'])("%s has libjpeg's pixels", async (name) => {
    expect(await read(stored(`${name}.jpg`))).toEqual({ ...(await read(stored(`${name}.png`))), lossy: true });
  });

  test.each([
    ['a video after it', Buffer.concat([baseline, Buffer.alloc(999, 'ftypmp42')])],
    ['stray bytes between segments', spliced(baseline, scanAt, Buffer.alloc(20))],
    ['garbled EXIF', spliced(baseline, 2, Buffer.from('\xff\xe1\0\x0cExif\0\0oops', 'latin1'))],
    ['wrong scan parameters', Buffer.from(baseline).fill(0, scanAt + 12, scanAt + 13)],
  ])('a file with %s reads as a clean one', async (_, bytes) => {
    expect(await read(bytes)).toEqual(await read(baseline));
  });

  test.each([
    [stored('cmyk.jpg'), /^x: it is a CMYK JPEG/],
    [baseline.subarray(0, 100), /^x: the JPEG is cut short/],
    [baseline.subarray(0, -50), /^x: the JPEG is cut short/],
    [Buffer.concat([baseline.subarray(0, -50), baseline.subarray(-2)]), /^x: the JPEG is damaged/],
    [spliced(baseline, 2, Buffer.from('ffc0000b080010400101011100', 'hex')), /16385 x 16.*limit/],
  ])('refusal %#', async (bytes, message) => {
    await expect(read(bytes)).rejects.toThrow(message);
  });
});

test('a mutated picture gives whole planes or a one-line refusal, and a mutated PNG never other pixels', async () => {
  const names = fc.constantFrom('baseline.jpg', 'progressive.jpg', 'grey.jpg', 'baseline.png', 'grey.png');
  const edits = fc.array(fc.tuple(fc.nat(4000), fc.nat(255)), { maxLength: 3 });
  const property = fc.asyncProperty(names, edits, fc.option(fc.nat(2000), { freq: 2 }), async (name, changes, end) => {
    const bytes = stored(name);
    for (const [at, value] of changes) bytes[at % bytes.length] = value;
    const result = await read(bytes.subarray(0, end ?? bytes.length)).catch((error: unknown) => {
      if (error instanceof InputError) return error;
      throw error;
    });
    if (result instanceof InputError) expect(result.message).toMatch(/^x: .+$/);
    else if (name.endsWith('png')) expect(result).toEqual(await read(stored(name)));
    else expect(result.planes[0].length).toBe(result.width * result.height);
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});

// As Pillow's `exif_transpose` turns a picture of 3 x 2.
describe.each(
  ['012345', '210543', '543210', '345012', '031425', '304152', '524130', '251403'].map(
    (order, i) => [i + 1, order] as const,
  ),
)('orientation %i', (orientation, order) => {
  const exif = Buffer.from(`4d4d002a0000000800010112000300000001000${orientation}000000000000`, 'hex');
  const values = [0, 1, 2, 3, 4, 5];
  const expected = { width: orientation > 4 ? 2 : 3, planes: [[...order].map(Number)] };

  test('turns a PNG and a TIFF', async () => {
    expect(await read(rowPng(0, values, { width: 3, height: 2, chunks: { eXIf: exif } }))).toMatchObject(expected);
    const page = { pixels: Uint16Array.from(values), tags: { 256: 3, 274: orientation } };
    expect(await read(buildTiff('x.tif', [page]))).toMatchObject(expected);
  });

  test('turns a JPEG alike', async () => {
    const { width, height, planes } = await read(stored('grey.jpg'));
    const png = await read(rowPng(0, planes[0], { width, height, chunks: { eXIf: exif } }));
    const segment = [0xff, 0xe1, 0, exif.length + 8, ...Buffer.from('Exif\0\0'), ...exif];
    expect(await read(spliced(stored('grey.jpg'), 2, segment))).toEqual({ ...png, lossy: true });
  });
});

describe('several files', () => {
  const frame = (name: string, ...rgb: number[]) => blobOf(name, rowPng(rgb.length === 3 ? 2 : 0, rgb));

  test('are one stack in natural order, decoded when asked for, without strays', async () => {
    const files = [frame('f10.png', 10), frame('f2.png', 2), frame('a.png', 1, 1), blobOf('b.txt', 'x')];
    const stack = await openStack(files);
    const readsAtOpening = files[0].reads;
    expect(await corners(stack)).toEqual([2, 10]);
    expect(files[0].reads).toBeGreaterThan(readsAtOpening);
    expect(stack.info.notices).toEqual([
      'Passed over a.png: it is 2 x 1 uint8, not 1 x 1 uint8; b.txt: it is not a TIFF, a PNG or a JPEG',
    ]);
    await expect(stack.read({ channel: 0, position: 0 }, 1, 2)).rejects.toThrow(/no frame 3/);
  });

  test('a colour movie may open on black', async () => {
    const stack = await openStack([frame('1.png', 0, 0, 0), frame('2.png', 7), frame('3.png', 1, 2, 3)]);
    expect(await corners(stack, { channel: 2 })).toEqual([0, 7, 3]);
  });

  test('a picture beside a TIFF is a stray, even if the TIFF is broken', async () => {
    const stack = await openStack([frame('a.png', 1), buildTiff('b.tif', [flatPage(5)])]);
    expect((await stack.indexed).notices).toEqual(['Passed over a.png: it is a PNG, not a TIFF']);
    await expect(openStack([frame('a.png', 1), blobOf('b.tif', '')])).rejects.toThrow('b.tif: the file is empty');
  });
});

test.each([
  ['a.jpg', '\0\0\0\x18ftypheic', /HEIC format.*save it as PNG/],
  ['a.avif', '\0\0\0\x1cftypavif', /AVIF/],
  ['a.png', 'RIFF1234WEBPVP8 ', /WebP/],
  ['a.gif', 'GIF89a', /GIF/],
  ['a.tif', 'BM1234\0\0\0\0', /BMP/],
  ['a.NEF', 'MM\0*\0\0\0\x08', /camera raw.*16-bit TIFF/],
  ['a.cr2', 'II*\0\x10\0\0\0CR', /camera raw/],
])('%s in another format is named', async (name, head, message) => {
  await expect(openStack([blobOf(name, head)])).rejects.toThrow(message);
});

describe('colour TIFF', () => {
  const rgba = (alpha: number, tags = {}) => {
    const pixels = Uint8Array.of(1, 2, 3, 255, 4, 5, 6, alpha);
    return buildTiff('x.tif', [{ pixels, tags: { 256: 2, 257: 1, 258: 8, 262: 2, 277: 4, 338: 2, ...tags } }]);
  };

  test('opacity is not a channel', async () => {
    const planes = [1, 2, 3].map((value) => [value, value + 3]);
    expect(await read(rgba(255))).toMatchObject({ colour: true, planes, notices: [] });
    expect(await read(rgba(0))).toMatchObject({ planes, notices: [expect.stringMatching(/transparency/)] });
    expect(await read(rgba(0, { 338: 0 }))).toMatchObject({ colour: true, channels: 4 });
  });

  test('the largest picture is within the limits in 16-bit colour', async () => {
    const side = 16_384;
    const strip = side * 6 * 64;
    const offsets = Array.from({ length: side / 64 }, (_, i) => 2 ** 16 + i * strip);
    const tags = { 256: side, 257: side, 262: 2, 277: 3, 278: 64, 279: offsets.map(() => strip), 324: offsets };
    const head = buildTiff('x.tif', [flatPage(0, tags)]);
    const bytes = new Uint8Array(await head.slice(0, head.size).arrayBuffer());
    const stack = await openStack([sparseBlob('x.tif', 2 ** 16 + side * side * 6, [[0, bytes]])]);
    expect(await stack.indexed).toMatchObject({ width: side, height: side, channels: 3, frames: 1, notices: [] });
  });
});
