// Kinds of file that the fixtures do not cover.
import { zlibSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { openStack } from '../../src/formats/open-stack.ts';
import { blobOf, corners, fixture } from './blobs.ts';
import { buildTiff, flatPage, type PageSpec } from './build-tiff.ts';

const SERIES = { channel: 0, position: 0 };

/** A flat page per value, with `tags` on the first. */
function tiff(name: string, values: number[], tags?: PageSpec['tags']) {
  return buildTiff(
    name,
    values.map((value, i) => flatPage(value, i === 0 ? tags : undefined)),
  );
}

describe('several files', () => {
  test('strays are named and passed over, even when they sort first', async () => {
    const overview = buildTiff('a.tif', [{ pixels: new Uint16Array(400), tags: { 256: 20, 257: 20 } }]);
    const files = [tiff('f10.tif', [10]), blobOf('a notes.txt', 'hi'), overview, tiff('f2.tif', [2])];
    const stack = await openStack(files);
    expect(await corners(stack)).toEqual([2, 10]);
    expect(stack.info.notices).toEqual([
      'Passed over a.tif: it is 20 x 20 uint16, not 4 x 2 uint16; a notes.txt: it is not a TIFF, a PNG or a JPEG',
    ]);
  });

  test('a file comes before its numbered continuations', async () => {
    const stack = await openStack([tiff('run-2.tif', [2]), tiff('run.tif', [0]), tiff('run-1.tif', [1])]);
    expect(await corners(stack)).toEqual([0, 1, 2]);
  });

  test('with nothing to open, the refusal is about the TIFF', async () => {
    await expect(openStack([blobOf('a.txt', 'x'), blobOf('b.tif', '')])).rejects.toThrow('b.tif: the file is empty');
  });

  test('z-stacks keep their depth only if they are all as long', async () => {
    const zStack = (name: string, values: number[]) => tiff(name, values, { 270: `ImageJ=1\nslices=${values.length}` });
    const even = await openStack([zStack('1.tif', [0, 1]), zStack('2.tif', [2, 3])]);
    expect(await even.indexed).toMatchObject({ frames: 4, depth: 2, notices: [] });
    const uneven = await openStack([zStack('1.tif', [0, 1]), zStack('2.tif', [2, 3, 4])]);
    expect(await uneven.indexed).toMatchObject({ frames: 5, depth: 1, notices: [expect.stringMatching(/z-stacks/)] });
  });
});

describe('OME-TIFF', () => {
  const block = (file: string, place: string) =>
    `<TiffData ${place}><UUID FileName="${file}">urn:uuid:${file}</UUID></TiffData>`;
  const image = (sizes: string, blocks: string) =>
    `<Image><Pixels DimensionOrder="XYZTC" SizeX="4" SizeY="2" ${sizes}>${blocks}</Pixels></Image>`;
  const ome = (file: string, body: string) => ({ 270: `<OME UUID="urn:uuid:${file}">${body}</OME>` });
  const channels = image('SizeT="2" SizeC="2"', block('z', 'PlaneCount="2"') + block('a', 'FirstC="1" PlaneCount="2"'));

  test('files are found by UUID after renaming, and ordered by the XML', async () => {
    const stack = await openStack([
      tiff('1.tif', [3, 4], ome('a', channels)),
      tiff('2.tif', [1, 2], ome('z', channels)),
    ]);
    expect([await corners(stack), await corners(stack, { channel: 1 })]).toEqual([
      [1, 2],
      [3, 4],
    ]);
    expect(stack.info.notices).toEqual([]);
  });

  test("one channel's file opens alone", async () => {
    const stack = await openStack([tiff('a', [3, 4], ome('a', channels))]);
    expect(await corners(stack)).toEqual([3, 4]);
    expect(stack.info.notices.join()).toMatch(/missing \(1\): z.*2 channels were declared/);
  });

  test('images are stage positions, and one position opens alone', async () => {
    const xml = ['p0', 'p1'].map((file) => image('SizeT="2"', block(file, 'PlaneCount="2"'))).join('');
    const files = [tiff('p0', [1, 2], ome('p0', xml)), tiff('p1', [3, 4], ome('p1', xml))];
    expect(await corners(await openStack(files), { position: 1 })).toEqual([3, 4]);
    expect(await (await openStack([files[1]])).indexed).toMatchObject({ positions: 1, frames: 2 });
  });

  test('the XML may be in a companion file', async () => {
    const pointer = ome('', '<BinaryOnly MetadataFile="0.companion.ome" UUID="urn:uuid:c"/>');
    const companion = blobOf('0.companion.ome', ome('c', channels)[270]);
    const stack = await openStack([tiff('a', [3, 4], pointer), tiff('z', [1, 2], pointer), companion]);
    expect(await stack.indexed).toMatchObject({ frames: 2, channels: 2, notices: [] });
  });

  test('a file missing from the middle leaves no blank frames', async () => {
    const names = ['', '_2'].map((suffix) => `made/split_ome/acq_MMStack_Pos0${suffix}.ome.tif`);
    const info = await (await openStack(names.map((name) => fixture(name)))).indexed;
    expect(info.frames).toBe(4);
    expect(info.notices.join()).toMatch(/missing \(10\).*23 frames were declared/);
  });

  test('pages that the XML leaves out are counted in a notice', async () => {
    const info = await (await openStack([tiff('a', [1, 2, 3], ome('a', image('', '<TiffData/>')))])).indexed;
    expect(info.notices).toEqual(['a: images that belong to no whole frame were passed over (2)']);
  });

  test.each(['<Image><Pixels Size', '<style></OME>'])('damaged XML leaves the pages readable: %s', async (rest) => {
    const stack = await openStack([tiff('a', [1, 2], { 270: `<OME UUID="x">${rest}` })]);
    expect(await corners(stack)).toEqual([1, 2]);
    expect(stack.info.notices.join()).toMatch(/OME metadata is damaged/);
  });
});

describe('other metadata', () => {
  test('NDTiff pages are placed by their own coordinates, across continuation files', async () => {
    const page = (value: number, channel: string, time: number) =>
      flatPage(value, { 51123: JSON.stringify({ Axes: { channel, time }, PixelSizeUm: 0.1 }) });
    const stack = await openStack([
      buildTiff('s.tif', [page(1, 'red', 0), page(2, 'red', 1), page(4, 'blue', 1)]),
      buildTiff('s_1.tif', [page(3, 'blue', 0)]),
    ]);
    expect(await stack.indexed).toMatchObject({ frames: 2, channels: 2, pixelSizeNm: 100, notices: [] });
    expect(await corners(stack, { channel: 1 })).toEqual([3, 4]);
  });

  test('a Micro-Manager stack with no OME-XML keeps its channels apart', async () => {
    const pages = [0, 1, 2, 3].map((i) => flatPage(i, { 51123: `{"FrameIndex":${i >> 1},"ChannelIndex":${i & 1}}` }));
    expect(await corners(await openStack([buildTiff('a.tif', pages)]), { channel: 1 })).toEqual([1, 3]);
  });

  test('pages appended beyond the declared count are frames', async () => {
    expect(await corners(await openStack([tiff('a.tif', [1, 2, 3], { 270: '{"shape":[2,2,4]}' })]))).toEqual([1, 2, 3]);
  });

  test('one page cut from a hyperstack opens in spite of its description', async () => {
    const stack = await openStack([tiff('a.tif', [7], { 270: 'ImageJ=1\nimages=6\nchannels=2\nframes=3' })]);
    expect(await corners(stack)).toEqual([7]);
    expect(stack.info.notices.join()).toMatch(/6 images were declared/);
  });

  test('a movie labelled as channels gets a notice', async () => {
    const stack = await openStack([tiff('a.tif', Array(9).fill(0), { 270: 'ImageJ=1\nimages=9\nchannels=9' })]);
    expect((await stack.indexed).notices).toEqual([expect.stringMatching(/one frame of 9 channels/)]);
  });

  test('an STK file has its z-step and calibration in private tags', async () => {
    const build = (at: number) => {
      // Tag 40000 only holds what the settings point to: the fraction 13/100, and "um" after its length.
      const tags = { 279: 16, 33628: [3, 1, 4, at, 6, at + 8], 33629: [1, 1], 40000: [13, 100, 2, 0x6d75] };
      return buildTiff('a.stk', [{ pixels: new Uint16Array(16), tags }]);
    };
    const bytes = Buffer.from(await build(0).slice(0, 1000).arrayBuffer());
    const stack = await openStack([build(bytes.indexOf(Uint8Array.of(13, 0, 0, 0, 100)))]);
    expect(await stack.indexed).toMatchObject({ frames: 2, depth: 2, pixelSizeNm: 130, notices: [] });
  });

  test('an unflagged thumbnail does not lead', async () => {
    const thumbnail = { pixels: Uint16Array.of(9), tags: { 256: 1, 257: 1 } };
    expect(await corners(await openStack([buildTiff('a.tif', [thumbnail, flatPage(1), flatPage(2)])]))).toEqual([1, 2]);
  });

  test.each([
    [{ 282: 300, 296: 2 }, null],
    [{ 282: 100_000 }, null],
    // Micro-Manager's way: the tag is per centimetre whatever the description says.
    [{ 282: 100_000, 296: 3, 270: 'ImageJ=1\nunit=um' }, 100],
  ])('the pixel size of %j is %s', async (tags, nm) => {
    expect((await openStack([tiff('a.tif', [0], tags)])).info.pixelSizeNm).toBe(nm);
  });
});

describe('samples', () => {
  const read = async (page: PageSpec) => (await openStack([buildTiff('a.tif', [page])])).read(SERIES, 0, 1);

  test('half floats become float32', async () => {
    const pixels = Uint16Array.of(0, 0x3c00, 0xc100, 0x7bff, 1, 0x7c00, 0xfc00, 0x7e00);
    const values = await read({ pixels, tags: { 339: 3 } });
    expect(values).toEqual(Float32Array.of(0, 1, -2.5, 65_504, 2 ** -24, Infinity, -Infinity, Number.NaN));
  });

  test('64-bit integers become float64', async () => {
    const values = await read({ pixels: BigInt64Array.of(-3n, 2n ** 40n), tags: { 256: 2, 257: 1, 258: 64, 339: 2 } });
    expect(values).toEqual(Float64Array.of(-3, 2 ** 40));
  });

  test('PackBits repeats runs', async () => {
    const values = await read({ pixels: Uint8Array.of(251, 7, 128, 1, 8, 9), tags: { 258: 8, 259: 32773 } });
    expect(values).toEqual(Uint8Array.of(7, 7, 7, 7, 7, 7, 8, 9));
  });

  test.each([
    ['Deflate', 8, zlibSync(new Uint8Array(10))],
    ['LZW', 5, Uint8Array.of(0x80, 0x00, 0x20, 0x20)],
    ['LZW', 5, Uint8Array.of(0x80, 0x00, 0x3f, 0xff, 0xff, 0xff)],
    ['Zstandard', 50000, Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0x20, 2, 0x11, 0, 0, 1, 2)],
    ['PackBits', 32773, Uint8Array.of(251, 7)],
  ])('a %s strip that comes out short is refused, not padded', async (name, code, pixels) => {
    await expect(read({ pixels, tags: { 259: code } })).rejects.toThrow(`a.tif: the ${name} data at byte`);
  });
});
