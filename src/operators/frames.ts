import developSource from '../../shaders/frames/develop.wgsl?raw';
import packSource from '../../shaders/frames/pack.wgsl?raw';
import samplesSource from '../../shaders/frames/samples.wgsl?raw';
import toneSource from '../../shaders/frames/tone.wgsl?raw';
import trustSource from '../../shaders/frames/trust.wgsl?raw';
import unpackSource from '../../shaders/frames/unpack.wgsl?raw';
import unpackImageSource from '../../shaders/frames/unpack-image.wgsl?raw';
import mirrorSource from '../../shaders/mirror.wgsl?raw';
import type { Levels } from '../core/scene.ts';
import type { Samples, SampleType } from '../core/stack.ts';
import { type Arena, packUniform } from '../gpu/arena.ts';
import type { Dispatch } from '../gpu/gpu.ts';
import type { Job } from '../gpu/job.ts';
import type { Bindings } from '../gpu/shader.ts';
import { Downloader, Uploader } from '../gpu/transfer.ts';
import { GRID_SOURCES, type Grid, gridLength, gridUniform, toGrid } from './grid.ts';

export interface FrameLoader {
  values: GPUBuffer;
  /** One frame of the grid, and each frame's offset and gain for it. */
  background: { map: GPUBuffer; drifts: GPUBuffer };
  /** The map starts as zero. */
  setMap(map: Float32Array): void;
  /** Takes up to a batch of frames as stored. `drifts` holds each one's offset and gain for the map. */
  load(job: Job, samples: Samples, drifts?: Float32Array): Promise<void>;
}

export interface ImageLoader {
  values: GPUBuffer;
  trust: GPUBuffer;
  saturates: boolean;
  load(job: Job, samples: Samples): Promise<void>;
  /** Fills the holes again, once `trust` has changed. */
  unpack: Dispatch;
  /** Turns restored light into values like those of the frames loaded last. */
  develop(light: GPUBuffer, output: GPUBuffer): Dispatch;
}

/** `srgbWhite` is null if the values are linear in light, or are to be taken so. */
export type Tone = Omit<Levels, 'white'> & { srgbWhite: number | null };

export const PLAIN_TONE: Tone = { black: 0, saturation: null, padding: null, srgbWhite: null };

const LARGEST_FLOAT = 3.4e38;

/** Samples cross to the GPU as they are, so 16-bit frames take half the bandwidth of floats. */
function createStoredFrames(
  arena: Arena,
  grid: Grid,
  sampleType: SampleType,
): {
  upload(samples: Samples): Promise<void>;
  kernel(label: string, sources: string[], bindings: Bindings, threads: number): Dispatch;
} {
  const constants = {
    BITS: Math.min(32, Number(sampleType.replace(/\D+/, ''))),
    SIGNED: sampleType.startsWith('int'),
    FLOAT: sampleType.startsWith('float'),
  };
  const shared = {
    grid: arena.uniform('grid', gridUniform(grid)),
    words: arena.storage('stored frames', Math.ceil((grid.width * grid.height * grid.frames * constants.BITS) / 32)),
  };
  const uploader = new Uploader(arena, shared.words);
  return {
    // WGSL has no f64.
    upload: (samples) => uploader.upload(samples instanceof Float64Array ? new Float32Array(samples) : samples),
    kernel: (label, sources, bindings, threads) =>
      arena.gpu.bind(
        { label, sources: [...GRID_SOURCES, samplesSource, ...sources], constants },
        { ...shared, ...bindings },
        threads / 128,
        gridLength(grid) * 40,
      ),
  };
}

export function createFrameLoader(arena: Arena, grid: Grid, sampleType: SampleType): FrameLoader {
  const stored = createStoredFrames(arena, grid, sampleType);
  const oneFrame = { ...grid, frames: 1 };
  const bindings = {
    background: arena.storage('background', gridLength(oneFrame)),
    drifts: arena.storage('drifts', 2 * grid.frames),
    output: arena.storage('frames', gridLength(grid)),
  };
  const unpack = stored.kernel('unpack', [unpackSource], bindings, gridLength(grid) / 4);
  return {
    values: bindings.output,
    background: { map: bindings.background, drifts: bindings.drifts },
    setMap: (map) => arena.gpu.write(bindings.background, toGrid(oneFrame, map)),
    async load(job, samples, drifts) {
      await stored.upload(samples);
      if (drifts) arena.gpu.write(bindings.drifts, drifts);
      await job.run([unpack]);
    },
  };
}

export function createImageLoader(arena: Arena, grid: Grid, sampleType: SampleType, meaning: Tone): ImageLoader {
  const { padding, saturation, black, srgbWhite } = meaning;
  const length = gridLength(grid);
  const stored = createStoredFrames(arena, grid, sampleType);
  const levels = [padding ?? 0, saturation ?? LARGEST_FLOAT, black, srgbWhite ?? 0];
  const tone = arena.uniform('tone', packUniform([Number(padding !== null)], levels));
  const [values, trust] = ['light', 'trust'].map((label) => arena.storage(label, length));
  const judge = stored.kernel('trust', [toneSource, trustSource], { tone, trust }, length);
  const sources = [toneSource, mirrorSource, unpackImageSource];
  const unpack = stored.kernel('unpack image', sources, { tone, output: values, trust }, length);
  return {
    values,
    trust,
    saturates: saturation !== null,
    unpack,
    async load(job, samples) {
      await stored.upload(samples);
      await job.run([judge, unpack]);
    },
    develop: (light, output) =>
      stored.kernel('develop', [toneSource, developSource], { tone, light, trust, output }, length),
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
