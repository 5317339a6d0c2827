// Inflates a PNG row by row, straight into planes, so that nothing but the result is ever held whole.
import { InputError } from '../../core/errors.ts';
import { viewOf } from '../read-blob.ts';
import { unpackBits } from '../tiff/samples.ts';
import type { PicturePlane, Pixels } from './picture.ts';
import { unfilter } from './png-filters.ts';

export interface PngLayout {
  width: number;
  height: number;
  depth: number;
  /** Per pixel. A second or a fourth is opacity. */
  samples: number;
  interlaced: boolean;
  palette: Uint8Array | undefined;
  /** The opacity of each palette entry or, without a palette, the one colour that is transparent. */
  transparency: Uint8Array | undefined;
}

/** Left, top, and the steps across and down. */
const WHOLE = [[0, 0, 1, 1]];
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** Undefined if the data is damaged. */
export async function decodePng(layout: PngLayout, compressed: AsyncIterator<Uint8Array>): Promise<Pixels | undefined> {
  const { width, height, depth, samples, palette } = layout;
  const Values = depth === 16 ? Uint16Array : Uint8Array;
  const planes = Array.from({ length: samples > 2 ? 3 : 1 }, () => new Values(width * height));
  const fill = inflating(compressed);
  let transparent = false;

  for (const [left, top, across, down] of layout.interlaced ? ADAM7 : WHOLE) {
    const columns = Math.ceil((width - left) / across);
    if (columns <= 0) continue;
    const values = new Uint16Array(columns * samples);
    let row = new Uint8Array(1 + Math.ceil((values.length * depth) / 8));
    let above = row.slice();
    for (let y = top; y < height; y += down) {
      if (!(await fill(row)) || !unfilter(row, above, Math.ceil((samples * depth) / 8))) return undefined;
      unpack(row.subarray(1), depth, values);
      for (const [sample, plane] of planes.entries()) scatter(values, sample, samples, plane, y * width + left, across);
      transparent ||= hasTransparency(values, layout);
      [row, above] = [above, row];
    }
  }
  const colours = palette ? lookUp(planes[0], palette) : planes;
  return colours && { planes: colours, transparent };
}

/** Gives a function that fills its argument with the next inflated bytes, and says whether there were enough. */
function inflating(compressed: AsyncIterator<Uint8Array>): (target: Uint8Array) => Promise<boolean> {
  let failure: unknown;
  const source = new ReadableStream({
    async pull(controller) {
      const next = await compressed.next().catch((error: unknown) => {
        failure = error;
      });
      if (next && !next.done) controller.enqueue(next.value);
      else controller.close();
    },
  });
  const reader = source.pipeThrough(new DecompressionStream('deflate')).getReader();
  let held: Uint8Array = new Uint8Array(0);
  return async (target) => {
    for (let filled = 0; filled < target.length; ) {
      if (held.length === 0) {
        const next = await reader.read().catch(() => undefined);
        if (!next?.value && failure instanceof InputError) throw failure;
        if (!next?.value) return false;
        held = next.value;
      }
      const part = held.subarray(0, target.length - filled);
      target.set(part, filled);
      filled += part.length;
      held = held.subarray(part.length);
    }
    return true;
  };
}

function unpack(bytes: Uint8Array, depth: number, values: Uint16Array): void {
  if (depth < 8) unpackBits(bytes, depth, values.length, values);
  else if (depth === 8) values.set(bytes);
  else for (let i = 0; i < values.length; i++) values[i] = (bytes[2 * i] << 8) | bytes[2 * i + 1];
}

function scatter(values: Uint16Array, first: number, stride: number, plane: PicturePlane, at: number, step: number) {
  for (let from = first, to = at; from < values.length; from += stride, to += step) plane[to] = values[from];
}

function hasTransparency(values: Uint16Array, { depth, samples, palette, transparency }: PngLayout): boolean {
  if (samples % 2 === 0) {
    const opaque = 2 ** depth - 1;
    for (let i = samples - 1; i < values.length; i += samples) if (values[i] !== opaque) return true;
    return false;
  }
  if (palette && transparency) return values.some((index) => transparency[index] < 255);
  if (transparency?.length !== 2 * samples) return false;
  const key = Array.from({ length: samples }, (_, sample) => viewOf(transparency).getUint16(2 * sample));
  return values.some((first, i) => first === key[0] && i % samples === 0 && key.every((v, j) => values[i + j] === v));
}

function lookUp(indices: PicturePlane, palette: Uint8Array): Uint8Array[] | undefined {
  const [red, green, blue] = [0, 1, 2].map(() => new Uint8Array(indices.length));
  for (let i = 0; i < indices.length; i++) {
    const at = 3 * indices[i];
    if (at + 3 > palette.length) return undefined;
    red[i] = palette[at];
    green[i] = palette[at + 1];
    blue[i] = palette[at + 2];
  }
  return [red, green, blue];
}
