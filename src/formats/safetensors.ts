// Eight bytes of length, a JSON header, then the tensors' little-endian bytes.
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

const EntrySchema = v.object({
  dtype: v.literal('F32', 'only float32 tensors are read'),
  shape: v.array(wholeNumber(0)),
  data_offsets: v.tuple([wholeNumber(0), wholeNumber(0)]),
});
const HeaderSchema = v.objectWithRest({ __metadata__: v.optional(v.record(v.string(), v.string()), {}) }, EntrySchema);

export function encodeSafetensors({ metadata, tensors }: Safetensors): Uint8Array<ArrayBuffer> {
  let size = 0;
  const entries = [...tensors].map(([name, { shape, values }]) => {
    size += values.byteLength;
    return [name, { dtype: 'F32', shape, data_offsets: [size - values.byteLength, size] }];
  });
  const header = new TextEncoder().encode(JSON.stringify({ __metadata__: metadata, ...Object.fromEntries(entries) }));
  // Spaces pad the header, so that the tensors are aligned.
  let offset = 8 + Math.ceil(header.length / 8) * 8;
  const bytes = new Uint8Array(offset + size).fill(0x20);
  new DataView(bytes.buffer).setBigUint64(0, BigInt(offset - 8), true);
  bytes.set(header, 8);
  for (const { values } of tensors.values()) {
    new Float32Array(bytes.buffer, offset).set(values);
    offset += values.byteLength;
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
  for (const [name, { shape, data_offsets }] of Object.entries(entries)) {
    const [from, to] = data_offsets.map((offset) => start + offset);
    if (to - from !== shape.reduce((size, length) => size * length, 4))
      throw new Error(`the size of ${name} does not match its shape`);
    claimed += to - from;
    if (Math.max(to, start + claimed) > bytes.length) throw new Error(`it ends inside ${name}`);
    tensors.set(name, { shape, values: new Float32Array(new Uint8Array(bytes.subarray(from, to)).buffer) });
  }
  return { metadata, tensors };
}
