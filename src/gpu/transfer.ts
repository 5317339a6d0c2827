import { Arena } from './arena.ts';
import type { Gpu } from './gpu.ts';

const RING_SIZE = 3;

/** Uploads through a ring of mapped buffers, which skips the extra copy that `writeBuffer` makes. */
export class Uploader {
  private readonly ring: GPUBuffer[] = [];
  private turn = 0;

  constructor(
    private readonly arena: Arena,
    private readonly target: GPUBuffer,
  ) {}

  async upload(data: ArrayBufferView): Promise<void> {
    const { gpu } = this.arena;
    const slot = this.turn++ % RING_SIZE;
    this.ring[slot] ??= this.arena.create(
      'upload',
      this.target.size,
      GPUBufferUsage.MAP_WRITE | GPUBufferUsage.COPY_SRC,
    );
    const staging = this.ring[slot];
    const bytes = Math.ceil(data.byteLength / 4) * 4;
    await gpu.settled(() => staging.mapAsync(GPUMapMode.WRITE, 0, bytes));
    new Uint8Array(staging.getMappedRange(0, bytes)).set(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
    staging.unmap();
    gpu.commands().copyBufferToBuffer(staging, 0, this.target, 0, bytes);
  }
}

/** Reads back through reusable buffers. Each copy is recorded at once, so the source is free to be overwritten. */
export class Downloader {
  private readonly idle: GPUBuffer[] = [];

  constructor(
    private readonly arena: Arena,
    private readonly source: GPUBuffer,
  ) {}

  async download(count: number): Promise<Float32Array<ArrayBuffer>> {
    const { gpu } = this.arena;
    const staging =
      this.idle.pop() ??
      this.arena.create('download', this.source.size, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
    gpu.commands().copyBufferToBuffer(this.source, 0, staging, 0, count * 4);
    await gpu.settled(() => staging.mapAsync(GPUMapMode.READ, 0, count * 4));
    const values = new Float32Array(staging.getMappedRange(0, count * 4).slice(0));
    staging.unmap();
    this.idle.push(staging);
    return values;
  }
}

export function download(gpu: Gpu, source: GPUBuffer, count: number): Promise<Float32Array<ArrayBuffer>> {
  return Arena.during(gpu, (arena) => new Downloader(arena, source).download(count));
}
