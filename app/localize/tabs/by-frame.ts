import type { RunStatus } from '../../../src/engine/localize/api.ts';

/** Of the frames that a run has done, from 1. */
export function frameNumbers({ range, done }: RunStatus): Uint32Array {
  return Uint32Array.from({ length: done }, (_, i) => range.first + i + 1);
}

/** Those of the whole movie's values that are for these frames. */
export function ofRun(values: Float32Array | Uint32Array, { range, done }: RunStatus): Float32Array | Uint32Array {
  return values.subarray(range.first, range.first + done);
}
