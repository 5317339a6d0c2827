import { InputError } from '../core/errors.ts';
import type { NamedBlob } from '../core/stack.ts';

/** A sentence about a file, kept to one line whatever its name and metadata hold. */
export function remark(file: Pick<NamedBlob, 'name'>, text: string): string {
  return `${file.name}: ${text}`.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ');
}

export function refusal(file: Pick<NamedBlob, 'name'>, cause: string): InputError {
  return new InputError(remark(file, cause));
}

/** Exactly the bytes from `start` to `end`, in a buffer of their own. The range must lie inside the file. */
export async function readBlob(file: NamedBlob, start: number, end: number): Promise<Uint8Array<ArrayBuffer>> {
  let cause: unknown;
  try {
    const buffer = await file.slice(start, end).arrayBuffer();
    if (buffer.byteLength === end - start) return new Uint8Array(buffer);
  } catch (error) {
    cause = error;
  }
  const message = 'the file can no longer be read: it was changed, moved or deleted after it was opened';
  throw new InputError(remark(file, message), { cause });
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
