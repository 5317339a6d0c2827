import { expect, test } from 'vitest';
import { openStack } from '../../src/formats/open-stack.ts';
import { blobOf, corners } from './blobs.ts';
import { buildTiff, flatPage } from './build-tiff.ts';

const pad = (value, digits) => String(value).padStart(digits, '0');
const range = (count) => [...Array(count).keys()];
const valueAt = (t, z, c, p) => 1000 * t + 100 * z + 10 * c + p;
const tiff = (name, values, tags) =>
  buildTiff(
    name,
    values.map((value, i) => flatPage(value, i ? undefined : tags)),
  );

function filesOf(nameOf, [times, depth, channels, positions]) {
  return range(times * depth * channels * positions).map((i) => {
    const [p, c] = [i % positions, Math.floor(i / positions) % channels];
    const [z, t] = [Math.floor(i / positions / channels) % depth, Math.floor(i / positions / channels / depth)];
    return tiff(nameOf(t, z, c, p), [valueAt(t, z, c, p)]);
  });
}

const microManager = (t, z, c, p) => `img_channel${pad(c, 3)}_position${pad(p, 3)}_time${pad(t, 9)}_z${pad(z, 3)}.tif`;

test.each([
  ['Micro-Manager 2', microManager, [3, 2, 2, 2]],
  ['Micro-Manager 1.4', (t, z, c) => `img_${pad(t, 9)}_${['Cy5_far', 'DAPI'][c]}_${pad(z, 3)}.tif`, [3, 2, 2, 1]],
  ['MetaMorph', (t, _, c, p) => `exp1_w${c + 1}${['561 nm', 'GFP'][c]}_s${p + 1}_t${t + 1}.TIF`, [11, 1, 2, 3]],
  ['Leica', (t, z, c) => `Series001_t${pad(t, 2)}_z${z}_ch${pad(c, 2)}.tif`, [2, 11, 2, 1]],
  ['ZEN', (t, z, c, p) => `c3 cell_s${p + 1}t${t + 1}z${z + 1}c${c + 1}_ORG.tif`, [2, 2, 3, 2]],
  ['NIS-Elements', (t, _, c, p) => `run t${pad(t + 1, 2)}xy${p + 1}c${c + 1}.tif`, [2, 1, 2, 2]],
  ['FluoView', (t, z, c) => `s_C${pad(c + 1, 3)}Z${pad(z + 1, 3)}T${pad(t + 1, 3)}.tif`, [3, 2, 2, 1]],
  ['Prairie View', (t, _, c) => `TSeries-001_Cycle00001_Ch${c + 1}_${pad(t + 1, 6)}.tif`, [4, 1, 2, 1]],
])('files named as by %s are put in their places', async (_, nameOf, sizes) => {
  const [times, depth, channels, positions] = sizes;
  const stack = await openStack([...filesOf(nameOf, sizes).reverse(), blobOf('metadata.txt', '{}')]);
  expect(await stack.indexed).toMatchObject({ frames: times * depth, depth, channels, positions });
  expect(stack.info.notices).toEqual([expect.stringMatching(/by the names/), expect.stringMatching(/metadata.txt/)]);
  for (const channel of range(channels)) {
    for (const position of range(positions)) {
      const expected = range(times * depth).map((i) => valueAt(Math.floor(i / depth), i % depth, channel, position));
      expect(await corners(stack, { channel, position })).toEqual(expected);
    }
  }
});

test('a movie for each channel goes on in its continuation, and a z-stack for each keeps its depth', async () => {
  const movies = [
    tiff('a_ch1.tif', [1, 2]),
    tiff('a_ch1_1.tif', [3]),
    tiff('a_ch2.tif', [5, 6]),
    tiff('a_ch2_1.tif', [7]),
  ];
  const movie = await openStack(movies);
  expect([await corners(movie), await corners(movie, { channel: 1 })]).toEqual([
    [1, 2, 3],
    [5, 6, 7],
  ]);
  const slices = { 270: 'ImageJ=1\nslices=2' };
  const stack = await openStack([tiff('a_w1.tif', [1, 2], slices), tiff('a_w2.tif', [3, 4], slices)]);
  expect(await stack.indexed).toMatchObject({ frames: 2, depth: 2, channels: 2 });
});

test('a frame that lacks a file, or whose file is damaged, is left out with a notice', async () => {
  const files = filesOf(microManager, [4, 1, 2, 1]);
  const stack = await openStack(files.slice(0, -1).with(3, blobOf(files[3].name, '')));
  expect(await corners(stack, { channel: 1 })).toEqual([10, 2010]);
  expect(stack.info.notices.join('\n')).toMatch(/time000000001_z000.tif: the file is empty.*no whole frame/s);
});

test.each([
  [['movie_s1.tif', 'movie_s2.tif']],
  [['c1.tif', 'c2.tif']],
  [['batch1.tif', 'batch2.tif']],
  [['a_ch1.tif', 'b_ch2.tif']],
  [['t1_ch1.tif', 't2_ch2.tif']],
  [['run_Pos0.tif', 'run_Pos0_1.tif']],
])('%s are one movie', async (names) => {
  const stack = await openStack(names.map((name, i) => tiff(name, [i])));
  expect([await corners(stack), stack.info.notices]).toEqual([[0, 1], []]);
});

test('a channel of another size is a stray', async () => {
  const small = buildTiff('a_ch2.tif', [{ pixels: new Uint16Array(4), tags: { 256: 2 } }]);
  const stack = await openStack([tiff('a_ch1.tif', [1, 2]), small]);
  expect(await stack.indexed).toMatchObject({ frames: 2, channels: 1, notices: [expect.stringMatching(/a_ch2/)] });
});

test('an overlay that sorts first is a stray', async () => {
  const stack = await openStack([tiff('a.tif', [9]), tiff('a_ch1.tif', [1]), tiff('a_ch2.tif', [2])]);
  expect([await corners(stack, { channel: 1 }), stack.info.notices[1]]).toEqual([
    [2],
    expect.stringMatching(/over a.tif/),
  ]);
});
