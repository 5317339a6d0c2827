// Both predictors store the difference from the same sample of the pixel to the left, `step` samples back.
import { HOST_IS_LITTLE_ENDIAN } from './samples.ts';

/** Predictor 2, in place, on samples of `size` bytes in this machine's byte order. Sums wrap, floats' bits too. */
export function undoDifferences(bytes: Uint8Array, size: number, perRow: number, step: number): void {
  const { byteOffset, length } = bytes;
  const buffer = bytes.buffer as ArrayBuffer;
  if (size === 8) {
    const words = new BigUint64Array(buffer, byteOffset, length / 8);
    for (let i = 0; i < words.length; i++) if (i % perRow >= step) words[i] += words[i - step];
    return;
  }
  const words = size === 1 ? bytes : new (size === 2 ? Uint16Array : Uint32Array)(buffer, byteOffset, length / size);
  for (let row = 0; row < words.length; row += perRow) {
    for (let i = row + step; i < row + perRow; i++) words[i] += words[i - step];
  }
}

/** Predictor 3. A row holds every sample's top byte, then every second byte, and so on, in either byte order. */
export function undoFloatDifferences(bytes: Uint8Array, size: number, perRow: number, step: number): Uint8Array {
  undoDifferences(bytes, 1, perRow * size, step);
  const out = new Uint8Array(bytes.length);
  for (let row = 0; row < bytes.length; row += perRow * size) {
    for (let byte = 0; byte < size; byte++) {
      const from = row + byte * perRow;
      const to = row + (HOST_IS_LITTLE_ENDIAN ? size - 1 - byte : byte);
      for (let i = 0; i < perRow; i++) out[to + i * size] = bytes[from + i];
    }
  }
  return out;
}
