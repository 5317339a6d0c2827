import { encode } from 'fast-png';
import { expect, test } from 'vitest';
import { readPictures } from '../../src/engine/pictures.ts';
import { blobOf } from '../formats/blobs.ts';
import { expectClose } from '../support/close.ts';

const png = (name, width, height, valueAt, { channels = 1, depth = 8 } = {}) => {
  const data = (depth === 8 ? Uint8Array : Uint16Array).from({ length: width * height * channels }, (_, i) =>
    valueAt(i),
  );
  return blobOf(name, encode({ width, height, channels, depth, data }));
};

test('pictures of any size and kind become grey from 0 to 1, and strays are named', async () => {
  const { pictures, white, notices } = await readPictures([
    png('c.png', 40, 50, (i) => (i % 2) * 4000, { depth: 16 }),
    png('a.png', 3, 1, (i) => (i % 4 === 0 ? 255 : 0), { channels: 3 }),
    png('b.png', 2, 2, (i) => 51 * i),
    png('flat.png', 9, 9, () => 7),
    blobOf('notes.txt', 'not a picture'),
  ]);
  expectClose(pictures[0].values, [0.299, 0.587, 0.114], 1e-6);
  expectClose(pictures[1].values, [0, 0.2, 0.4, 0.6], 1e-6);
  expect([pictures.length, white, ...pictures[2].values.subarray(0, 2)]).toEqual([3, 255, 0, 1]);
  expect(notices).toEqual(['Passed over flat.png: it is blank', expect.stringMatching(/^Passed over notes.txt: /)]);
});

test('large pictures share the room as tiles, and files past it are left unread', async () => {
  const large = png('large.png', 1100, 600, (i) => i % 251);
  const sizesFor = async (count) => {
    const { pictures, notices } = await readPictures(Array(count).fill(large), 2 * 512 ** 2);
    return [...pictures.map(({ width, height }) => `${width} × ${height}`), ...notices];
  };
  expect(await sizesFor(1)).toEqual(['512 × 512', '512 × 512']);
  expect(await sizesFor(3)).toEqual(['512 × 512', '512 × 512', expect.stringMatching(/first 2 of the 3 files/)]);
});

test('files without a picture among them are refused', async () => {
  await expect(readPictures([blobOf('notes.txt', 'words')])).rejects.toThrow(/no picture to learn from. notes.txt/);
});
