// Eight bytes of length, a JSON header, then the tensors' little-endian bytes.
import { getFloat16, setFloat16 } from '@petamoriken/float16';
import * as v from 'valibot';
import { wholeNumber } from '../core/schemas.ts';

export interface Tensor {
  shape: number[];
  values: Float32Array;
}

export interface Safetensors {
  metadata: Record<string, string>;
  tensors: Map<string, Tensor>;
}

const BYTES = { F32: 4, F16: 2 };
type Precision = keyof typeof BYTES;

const EntrySchema = v.object({
  dtype: v.picklist(['F32', 'F16'], 'only float32 and float16 tensors are read'),
  shape: v.array(wholeNumber(0)),
  data_offsets: v.tuple([wholeNumber(0), wholeNumber(0)]),
});
const HeaderSchema = v.objectWithRest({ __metadata__: v.optional(v.record(v.string(), v.string()), {}) }, EntrySchema);

export function encodeSafetensors(
  { metadata, tensors }: Safetensors,
  dtype: Precision = 'F32',
): Uint8Array<ArrayBuffer> {
  let size = 0;
  const entries = [...tensors].map(([name, { shape, values }]) => {
    const from = size;
    size += values.length * BYTES[dtype];
    return [name, { dtype, shape, data_offsets: [from, size] }];
  });
  const header = new TextEncoder().encode(JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }));
  // Spaces pad the header, so that the tensors are aligned.
  let offset = 8 + Math.ceil(header.length / 8) * 8;
  const bytes = new Uint8Array(offset + size).fill(0x20);
  const view = new DataView(bytes.buffer);
  view.setBigUint64(0, BigInt(offset - 8), true);
  bytes.set(header, 8);
  for (const { values } of tensors.values()) {
    if (dtype === 'F32') new Float32Array(bytes.buffer, offset).set(values);
    else for (let i = 0; i < values.length; i++) setFloat16(view, offset + 2 * i, values[i], true);
    offset += values.length * BYTES[dtype];
  }
  return bytes;
}

/** Throws an error whose message is the cause alone. */
export function decodeSafetensors(bytes: Uint8Array): Safetensors {
  if (bytes.length < 10 || bytes[8] !== '{'.charCodeAt(0)) throw new Error('it is not a safetensors file');
  const start = 8 + Number(new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(0, true));
  if (start > bytes.length) throw new Error('it ends inside its header');
  const { __metadata__: metadata, ...entries } = v.parse(
    HeaderSchema,
    JSON.parse(new TextDecoder().decode(bytes.subarray(8, start))),
  );

  const tensors = new Map<string, Tensor>();
  let claimed = 0;
  for (const [name, { dtype, shape, data_offsets }] of Object.entries(entries)) {
    const [from, to] = data_offsets.map((offset) => start + offset);
    if (to - from !== shape.reduce((size, length) => size * length, BYTES[dtype]))
      throw new Error(`the size of ${name} does not match its shape`);
    claimed += to - from;
    if (Math.max(to, start + claimed) > bytes.length) throw new Error(`it ends inside ${name}`);
    const { buffer } = new Uint8Array(bytes.subarray(from, to));
    tensors.set(name, { shape, values: dtype === 'F32' ? new Float32Array(buffer) : widened(new Uint16Array(buffer)) });
  }
  return { metadata, tensors };
}

/** A table of all the float16 values is far quicker than a call for each of millions of weights. */
let float16Values: Float32Array | undefined;

function widened(halves: Uint16Array): Float32Array {
  if (!float16Values) {
    const patterns = new DataView(new Uint16Array(2 ** 16).map((_, bits) => bits).buffer);
    float16Values = new Float32Array(2 ** 16).map((_, bits) => getFloat16(patterns, 2 * bits, true));
  }
  const values = new Float32Array(halves.length);
  for (let i = 0; i < halves.length; i++) values[i] = float16Values[halves[i]];
  return values;
}
