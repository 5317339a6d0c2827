import packSource from '../../shaders/frames/pack.wgsl?raw';
import unpackSource from '../../shaders/frames/unpack.wgsl?raw';
import type { Samples, SampleType } from '../core/stack.ts';
import type { Arena } from '../gpu/arena.ts';
import type { Job } from '../gpu/job.ts';
import { Downloader, Uploader } from '../gpu/transfer.ts';
import { GRID_SOURCES, type Grid, gridLength, gridUniform, toGrid } from './grid.ts';

export interface FrameLoader {
  frames: GPUBuffer;
  /** Takes up to a batch of frames as stored. `drifts` holds each one's offset and gain for the background map. */
  load(job: Job, samples: Samples, drifts?: Float32Array): Promise<void>;
}

/** Samples cross to the GPU as they are, so 16-bit frames take half the bandwidth of floats. */
export function createFrameLoader(arena: Arena, grid: Grid, sampleType: SampleType, map?: Float32Array): FrameLoader {
  const { gpu } = arena;
  const constants = {
    BITS: Math.min(32, Number(sampleType.replace(/\D+/, ''))),
    SIGNED: sampleType.startsWith('int'),
    FLOAT: sampleType.startsWith('float'),
  };
  const oneFrame = { ...grid, frames: 1 };
  const bindings = {
    grid: arena.uniform('grid', gridUniform(grid)),
    words: arena.storage('stored frames', Math.ceil((grid.width * grid.height * grid.frames * constants.BITS) / 32)),
    background: map
      ? arena.filled('background', toGrid(oneFrame, map))
      : arena.storage('background', gridLength(oneFrame)),
    drifts: arena.storage('drifts', 2 * grid.frames),
    output: arena.storage('frames', gridLength(grid)),
  };
  const shader = { label: 'unpack', sources: [...GRID_SOURCES, unpackSource], constants };
  const unpack = gpu.bind(shader, bindings, gridLength(grid) / 512, gridLength(grid) * 40);
  const uploader = new Uploader(arena, bindings.words);
  return {
    frames: bindings.output,
    async load(job, samples, drifts) {
      // WGSL has no f64.
      await uploader.upload(samples instanceof Float64Array ? new Float32Array(samples) : samples);
      if (drifts) gpu.write(bindings.drifts, drifts);
      await job.run([unpack]);
    },
  };
}

/** Reads the first `count` frames back. The buffer is free again on return; the result need not be awaited yet. */
export function createFrameReader(
  arena: Arena,
  grid: Grid,
  frames: GPUBuffer,
): (count: number) => Promise<Float32Array> {
  const pixels = grid.width * grid.height;
  const packed = arena.storage('packed frames', pixels * grid.frames);
  const pack = arena.gpu.bind(
    { label: 'pack', sources: [...GRID_SOURCES, packSource] },
    { grid: arena.uniform('grid', gridUniform(grid)), frames, packed },
    (pixels * grid.frames) / 256,
    pixels * grid.frames * 20,
  );
  const downloader = new Downloader(arena, packed);
  return (count) => {
    arena.gpu.record(pack);
    return downloader.download(count * pixels);
  };
}
