import type { Arena } from '../gpu/arena.ts';

export interface Snapshot {
  save(): void;
  restore(): void;
}

/** A spare copy of some buffers, which stays on the GPU. */
export function createSnapshot(arena: Arena, buffers: GPUBuffer[]): Snapshot {
  const copies = buffers.map(({ size }) => arena.storage('snapshot', size / 4));
  const copy = (to: GPUBuffer[], from: GPUBuffer[]): void => {
    for (const [i, target] of to.entries()) arena.gpu.overwrite(target, from[i]);
  };
  return { save: () => copy(copies, buffers), restore: () => copy(buffers, copies) };
}
