import { GpuError } from '../core/errors.ts';
import type { Gpu } from './gpu.ts';

const UNIFORM_ALIGNMENT = 256;

/** A uniform struct whose integer fields come first. */
export function packUniform(integers: number[], floats: ArrayLike<number> = []): Int32Array {
  const words = new Int32Array(Math.ceil((integers.length + floats.length) / 4) * 4);
  words.set(integers);
  new Float32Array(words.buffer).set(floats, integers.length);
  return words;
}

/** One uniform per layer or step: a single submit sees only the last write to any one place. */
export interface UniformSlots {
  at(index: number): GPUBufferBinding;
  write(structs: Int32Array[]): void;
}

/** The one owner of GPU buffers. Whatever it made goes when it is disposed. */
export class Arena {
  private readonly buffers: GPUBuffer[] = [];

  constructor(readonly gpu: Gpu) {}

  static async during<T>(gpu: Gpu, use: (arena: Arena) => Promise<T>): Promise<T> {
    const arena = new Arena(gpu);
    try {
      return await use(arena);
    } finally {
      arena.dispose();
    }
  }

  /** Zeroed storage for `count` 32-bit values. */
  storage(label: string, count: number): GPUBuffer {
    if (count * 4 > this.gpu.maxBinding) {
      const mebibytes = (bytes: number): number => Math.ceil(bytes / 2 ** 20);
      throw new GpuError(
        `This needs a buffer of ${mebibytes(count * 4)} MiB (${label}); the GPU allows ${mebibytes(this.gpu.maxBinding)} MiB.`,
      );
    }
    return this.create(label, count * 4, GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST);
  }

  filled(label: string, values: Float32Array | Int32Array | Uint32Array): GPUBuffer {
    const buffer = this.storage(label, values.length);
    this.gpu.write(buffer, values);
    return buffer;
  }

  uniform(label: string, struct: Int32Array | Float32Array): GPUBuffer {
    const buffer = this.create(label, struct.byteLength, GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST);
    this.gpu.write(buffer, struct);
    return buffer;
  }

  uniformSlots(label: string, count: number): UniformSlots {
    const buffer = this.create(label, count * UNIFORM_ALIGNMENT, GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST);
    return {
      at: (index) => ({ buffer, offset: index * UNIFORM_ALIGNMENT, size: UNIFORM_ALIGNMENT }),
      write: (structs) => {
        const words = new Int32Array((structs.length * UNIFORM_ALIGNMENT) / 4);
        for (const [index, struct] of structs.entries()) words.set(struct, (index * UNIFORM_ALIGNMENT) / 4);
        this.gpu.write(buffer, words);
      },
    };
  }

  create(label: string, bytes: number, usage: GPUBufferUsageFlags): GPUBuffer {
    const buffer = this.gpu.device.createBuffer({ label, size: Math.max(1, Math.ceil(bytes / 16)) * 16, usage });
    this.buffers.push(buffer);
    this.gpu.bytesInUse += buffer.size;
    return buffer;
  }

  dispose(): void {
    // Recorded commands may still name these buffers; once submitted, they keep them alive.
    this.gpu.submit();
    for (const buffer of this.buffers.splice(0).reverse()) {
      this.gpu.bytesInUse -= buffer.size;
      buffer.destroy();
    }
  }
}
