// These files imitate the programs' layouts.
import { expect, test } from 'vitest';
import { openStack } from '../../src/formats/open-stack.ts';
import { blobOf, bytesOf, corners, sparseBlob } from './blobs.ts';
import { fluoViewFile, lsmFile } from './build-scans.ts';
import { buildTiff, flatPage } from './build-tiff.ts';

test.each([false, true])('an LSM file has its axes and pixel size, with compression: %s', async (compressed) => {
  const stack = await openStack([lsmFile({ compressed })]);
  const expected = { frames: 6, depth: 3, positions: 2, channels: 2, colour: false, pixelSizeNm: 83, notices: [] };
  expect(await stack.indexed).toMatchObject(expected);
  expect(await corners(stack, { position: 1, channel: 1 })).toEqual([106, 107, 108, 109, 110, 111]);
});

test('an LSM file whose offsets have wrapped round is refused', async () => {
  const bytes = await bytesOf(lsmFile());
  await expect(openStack([sparseBlob('a.lsm', 5e9, [[0, bytes]])])).rejects.toThrow(/over 4 GB/);
});

test("two channels' bit depths are found where old LSM files put them", async () => {
  const page = {
    pixels: Uint16Array.from({ length: 16 }, (_, i) => i + 1),
    tags: { 258: [0x100010, 0], 277: 2, 279: 32 },
  };
  const bytes = Buffer.from(await bytesOf(buildTiff('a.lsm', [page])));
  // From two longs, which do not fit in the directory, to two shorts, which would.
  bytes[bytes.indexOf(Buffer.from('0201040002000000', 'hex')) + 2] = 3;
  expect(await corners(await openStack([blobOf('a.lsm', bytes)]), { channel: 1 })).toEqual([2]);
});

test('a FluoView or Andor iQ file has its axes and pixel size', async () => {
  const stack = await openStack([fluoViewFile()]);
  expect(await stack.indexed).toMatchObject({ frames: 6, depth: 3, channels: 2, pixelSizeNm: 160, notices: [] });
  expect(await corners(stack, { channel: 1 })).toEqual([3, 4, 5, 9, 10, 11]);
});

test.each([
  [305, 'SI.hChannels.channelsActive = [1;2;3]\nSI.hChannels.channelSave = [1;3]\nSI.x = 1', [1, 3]],
  [305, 'SI.hChannels.channelSave = 2\n', [0, 1, 2, 3]],
  [270, 'frameNumbers = 1\nscanimage.SI.hChannels.channelSave = [1 2]\n', [1, 3]],
  [270, 'state.acq.numberOfChannelsSave=2\rstate.acq.numberOfFrames=2', [1, 3]],
])("ScanImage's channels are kept apart: %s %j", async (tag, text, last) => {
  const stack = await openStack([
    buildTiff(
      'a.tif',
      [0, 1, 2, 3].map((i) => flatPage(i, { [tag]: text })),
    ),
  ]);
  expect(await corners(stack, { channel: stack.info.channels - 1 })).toEqual(last);
  expect(stack.info.notices).toEqual([]);
});

test.each([
  ['ZISRAWFILE\0\0\0\0\0\0', 'Zeiss CZI'],
  ['\xda\xce\xbe\x0a\x20\0\0\0', 'Nikon ND2'],
  ['DCIMG\0\0\0', 'Hamamatsu DCIMG'],
])("a maker's own format is named, with the way out: %#", async (head, name) => {
  await expect(openStack([blobOf('x', Buffer.from(head, 'latin1'))])).rejects.toThrow(new RegExp(`${name}.*OME-TIFF`));
});
