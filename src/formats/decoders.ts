// The slow steps of reading, as functions of plain data, so that a host can run them on other threads.
import type { Samples } from '../core/stack.ts';
import type { Pixels } from './picture/picture.ts';
import type { ChunkTask } from './tiff/decode-chunks.ts';

export interface Decoders {
  chunks(task: ChunkTask): Promise<Samples>;
  picture(name: string, bytes: Uint8Array<ArrayBuffer>): Promise<Pixels>;
}

/** For less than this, the trip to another thread takes longer than the work. */
const LEAST_BYTES_SENT = 2 ** 16;

let elsewhere: Decoders | undefined;

/** Like the cores that they use, these serve every file of the process. They take over the buffers that they are given. */
export function useDecoders(decoders: Decoders | undefined): void {
  elsewhere = decoders;
}

/** Undefined if this much is best decoded here. */
export function otherThreadsFor(decodedBytes: number): Decoders | undefined {
  return decodedBytes >= LEAST_BYTES_SENT ? elsewhere : undefined;
}
