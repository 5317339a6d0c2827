import type { NamedBlob, Plane } from '../core/stack.ts';
import { openStack } from './open-stack.ts';
import { openPicture } from './picture/open-picture.ts';
import { readBlob, refusal } from './read-blob.ts';
import { formatOf } from './signature.ts';
import { parseTextMatrix } from './text-matrix.ts';

const MAX_SIDE = 255;
/** A text file is read whole. The largest PSF at NumPy's full precision takes 1.6 MB. */
const MAX_BYTES = 4 * 1024 * 1024;

/** The values of a PSF as they are stored in a TIFF, a PNG or a text matrix. They are not normalised. */
export async function readPsfFile(file: NamedBlob): Promise<Plane> {
  const plane = await readPlane(file);
  checkSize(file, plane);
  const at = plane.values.findIndex((value) => !Number.isFinite(value));
  if (at < 0) return plane;
  const [row, column] = [Math.floor(at / plane.width) + 1, (at % plane.width) + 1];
  throw refusal(file, `the value in row ${row}, column ${column} is not a finite 32-bit number`);
}

async function readPlane(file: NamedBlob): Promise<Plane> {
  const format = await formatOf(file);
  // Opening a PNG as a stack decodes it, so its size is checked first.
  if (format === 'PNG') checkSize(file, await openPicture(file));
  if (format === 'TIFF' || format === 'PNG') return readImage(file);
  if (format) throw refusal(file, `its format is ${format}; a PSF must be a TIFF, a PNG or a text matrix`);
  if (file.size > MAX_BYTES) throw refusal(file, `it is too large for a PSF: the limit is ${MAX_BYTES / 2 ** 20} MB`);
  return parseTextMatrix(file, new TextDecoder().decode(await readBlob(file, 0, file.size)));
}

function checkSize(file: NamedBlob, { width, height }: Omit<Plane, 'values'>): void {
  if (width > MAX_SIDE || height > MAX_SIDE) {
    throw refusal(file, `it is ${width} x ${height}, but a PSF can be at most ${MAX_SIDE} pixels a side; crop it`);
  }
}

/** Many programs save a grey picture as three equal channels. */
function greyOf(file: NamedBlob, [first, ...others]: Float32Array[]): Float32Array {
  if (others.every((other) => other.every((value, i) => Object.is(value, first[i])))) return first;
  throw refusal(file, 'its channels differ, but a PSF has one; save a single channel, or save it in greyscale');
}

async function readImage(file: NamedBlob): Promise<Plane> {
  const stack = await openStack([file]);
  checkSize(file, stack.info);
  const { width, height, frames, positions, channels } = await stack.indexed;
  if (frames * positions > 1) {
    throw refusal(file, `it is a stack of ${frames * positions} planes, but a PSF is one; save the plane in focus`);
  }
  const planes: Float32Array[] = [];
  // The fourth of four channels is opacity.
  for (let channel = 0; channel < (channels === 4 ? 3 : channels); channel++) {
    planes.push(Float32Array.from(await stack.read({ channel, position: 0 }, 0, 1)));
  }
  return { width, height, values: greyOf(file, planes) };
}
