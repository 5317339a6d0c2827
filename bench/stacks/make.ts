// Large TIFF files. Each frame holds its number in its first pixel, and is otherwise a hole, so they take little disk.
import { closeSync, ftruncateSync, openSync, writeSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import { seededRandom } from '../../src/core/random.ts';

export interface Plan {
  side: number;
  frames: number;
  /** `ImageJ` is big-endian, with one directory. In the others a directory goes before each frame. */
  layout: 'classic' | 'BigTIFF' | 'ImageJ' | 'Deflate';
}

const DIRECTORY_ROOM = 256;

export function makeStack(path: string, { side, frames, layout }: Plan): void {
  const word = layout === 'BigTIFF' ? 8 : 4;
  const integer = (value: number, size = word): Buffer => {
    const bytes = Buffer.alloc(size);
    bytes.writeUIntLE(value, 0, Math.min(size, 6));
    return layout === 'ImageJ' ? bytes.reverse() : bytes;
  };
  const directory = (tags: number[][], next: number): Buffer => {
    const entries = tags.flatMap(([tag, value, type = word === 8 ? 16 : 4, count = 1]) => [
      integer(tag, 2),
      integer(type, 2),
      integer(count),
      integer(value),
    ]);
    return Buffer.concat([integer(tags.length, word === 8 ? 8 : 2), ...entries, integer(next)]);
  };
  const random = seededRandom(1);
  const noise = layout === 'Deflate' && Uint16Array.from({ length: side * side }, () => 100 + random.poisson(50));
  const description = `ImageJ=1.54f\nimages=${frames}\nframes=${frames}\n\0`;
  const file = openSync(path, 'w');
  const put = (at: number, bytes: Buffer): number => writeSync(file, bytes, 0, bytes.length, at);

  const magic = { BigTIFF: 'II+\0\x08\0\0\0', ImageJ: 'MM\0*', classic: 'II*\0', Deflate: 'II*\0' }[layout];
  put(
    0,
    Buffer.concat([Buffer.from(magic), integer(DIRECTORY_ROOM), Buffer.from(layout === 'ImageJ' ? description : '')]),
  );
  let at = DIRECTORY_ROOM;
  for (let frame = 0; frame < frames; frame++) {
    const stored = noise ? deflateSync(noise.fill(frame, 0, 1), { level: 1 }) : integer(frame % 2 ** 16, 2);
    const length = noise ? stored.length : 2 * side * side;
    if (layout !== 'ImageJ' || frame === 0) {
      const pixelsAt = at + DIRECTORY_ROOM;
      const shape = [
        [256, side],
        [257, side],
        [258, 16],
        [259, noise ? 8 : 1],
      ];
      const text = layout === 'ImageJ' ? [[270, 8, 2, description.length]] : [];
      const next = layout === 'ImageJ' || frame === frames - 1 ? 0 : pixelsAt + length;
      put(at, directory([...shape, ...text, [273, pixelsAt], [279, length]], next));
      at = pixelsAt;
    }
    put(at, stored);
    at += length;
  }
  ftruncateSync(file, at);
  closeSync(file);
}
