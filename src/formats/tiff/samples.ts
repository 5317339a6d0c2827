// From the decompressed bytes of a chunk to numbers.
import type { Samples, SampleType } from '../../core/stack.ts';
import { SampleFormat } from './tags.ts';

export const HOST_IS_LITTLE_ENDIAN = new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;

interface SampleArray {
  new (length: number): Samples;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Samples;
  BYTES_PER_ELEMENT: number;
}

export const SAMPLE_ARRAYS: Record<SampleType, SampleArray> = {
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** Reverses each sample of `size` bytes in place, 32 bits at a time. `bytes` must start on a multiple of 4. */
export function swapBytes(bytes: Uint8Array, size: number): void {
  if (size === 1) return;
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2);
  if (size === 2) {
    for (let i = 0; i < words.length; i++) words[i] = swapPairs(words[i]);
    bytes.subarray(4 * words.length).reverse();
  } else if (size === 4) {
    for (let i = 0; i < words.length; i++) words[i] = swapWord(words[i]);
  } else {
    for (let i = 0; i < words.length; i += 2) {
      const low = words[i];
      words[i] = swapWord(words[i + 1]);
      words[i + 1] = swapWord(low);
    }
  }
}

function swapPairs(word: number): number {
  return ((word & 0x00ff00ff) << 8) | ((word >>> 8) & 0x00ff00ff);
}

function swapWord(word: number): number {
  return swapPairs((word << 16) | (word >>> 16));
}

/** Samples of 1 to 15 bits, high bit first, in rows that start on a whole byte. */
export function unpackBits(bytes: Uint8Array, bits: number, perRow: number, out: Samples): Samples {
  let at = 0;
  for (let row = 0; row < out.length; row += perRow) {
    let held = 0;
    let heldBits = 0;
    for (let i = row; i < row + perRow; i++) {
      for (; heldBits < bits; heldBits += 8) held = (held << 8) | bytes[at++];
      heldBits -= bits;
      out[i] = (held >>> heldBits) & ((1 << bits) - 1);
    }
  }
  return out;
}

function fromHalf(half: number): number {
  const sign = half & 0x8000 ? -1 : 1;
  const exponent = (half >> 10) & 31;
  const fraction = (half & 1023) / 1024;
  if (exponent === 31) return fraction ? Number.NaN : sign * Number.POSITIVE_INFINITY;
  return sign * (exponent ? 2 ** (exponent - 15) * (1 + fraction) : 2 ** -14 * fraction);
}

interface StoredType {
  bits: number;
  sampleFormat: number;
  sampleType: SampleType;
}

/** Whether the stored samples are already elements of their typed array, byte order aside. */
export function isNative({ bits, sampleFormat, sampleType }: StoredType): boolean {
  return bits === 8 * SAMPLE_ARRAYS[sampleType].BYTES_PER_ELEMENT && (bits < 64 || sampleFormat === SampleFormat.float);
}

/** Whole-byte samples, aligned and in this machine's byte order. Native ones are viewed, not copied. */
export function toSamples({ buffer, byteOffset, length }: Uint8Array, type: StoredType): Samples {
  const count = (8 * length) / type.bits;
  if (isNative(type)) return new SAMPLE_ARRAYS[type.sampleType](buffer, byteOffset, count);
  if (type.bits === 16) return Float32Array.from(new Uint16Array(buffer, byteOffset, count), fromHalf);
  const Integers = type.sampleFormat === SampleFormat.signed ? BigInt64Array : BigUint64Array;
  return Float64Array.from(new Integers(buffer as ArrayBuffer, byteOffset, count), Number);
}
