// Tiny continuous images for the app to open.
import { decode, encode } from 'fast-png';
import { projectFile, type TestFile } from './files.ts';

export const PICTURE = { width: 64, height: 48 };
/** The blur of `BLURRED`: straight motion along the rows. */
export const MOTION = { kind: 'motion', length: 5, angle: 0 } as const;

const camera = decode(projectFile('public/pictures/camera.png').bytes);

/** The photographer's head, at a third of the size. */
function sharpAt(x: number, y: number): number {
  let total = 0;
  for (let i = 0; i < 9; i++)
    total += camera.data[(70 + 3 * y + Math.floor(i / 3)) * camera.width + 150 + 3 * x + (i % 3)];
  return total / 9;
}

function pixels(value: (x: number, y: number) => number): Uint8Array {
  const { width, height } = PICTURE;
  return Uint8Array.from({ length: width * height }, (_, i) => Math.round(value(i % width, Math.floor(i / width))));
}

export const SHARP = pixels(sharpAt);
export const BLURRED = pixels((x, y) => [-2, -1, 0, 1, 2].reduce((total, dx) => total + sharpAt(x + dx, y) / 5, 0));

export function pngFile(name: string, data: Uint8Array): TestFile {
  return { name, bytes: encode({ ...PICTURE, data, channels: 1 }) };
}

/** A 45 × 29 colour JPEG, whose EXIF orientation of 6 turns it a quarter clockwise. */
export function turnedJpeg(): TestFile {
  const { bytes } = projectFile('tests/fixtures/pictures/baseline.jpg');
  const exif = Buffer.from(
    'ffe1 0022 457869660000 4d4d002a00000008 0001 0112 0003 00000001 00060000 00000000'.replaceAll(' ', ''),
    'hex',
  );
  return { name: 'turned.jpg', bytes: Buffer.concat([bytes.subarray(0, 2), exif, bytes.subarray(2)]) };
}
