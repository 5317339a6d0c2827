// "Blur it for me": the DRNN paper's protocol, which mirrors the border and neither rounds nor clips.
import noiseSource from '../../shaders/frames/add-noise.wgsl?raw';
import hashSource from '../../shaders/hash.wgsl?raw';
import { type Kernel, kernelRadius } from '../core/psf.ts';
import type { Region } from '../core/stack.ts';
import { Arena, packUniform } from '../gpu/arena.ts';
import type { Job } from '../gpu/job.ts';
import { createBlur } from '../operators/blur.ts';
import { createFrameReader, createImageLoader, PLAIN_TONE } from '../operators/frames.ts';
import { GRID_SOURCES, gridLength } from '../operators/grid.ts';

export interface Degradation {
  kernel: Kernel;
  noise: number;
  srgbWhite: number | null;
  /** One for each frame. */
  seeds: number[];
}

/** `sharp` holds `region` of each frame. */
export function degrade(
  job: Job,
  sharp: Float32Array,
  { left, top, width, height }: Region,
  { kernel, noise, srgbWhite, seeds }: Degradation,
): Promise<Float32Array> {
  return Arena.during(job.gpu, async (arena) => {
    const grid = { width, height, margin: kernelRadius(kernel), frames: seeds.length };
    const length = gridLength(grid);
    const [light, values] = ['blurred', 'degraded'].map((label) => arena.storage(label, length));
    const loader = createImageLoader(arena, grid, 'float32', { ...PLAIN_TONE, srgbWhite });
    const blur = createBlur(arena, grid, kernel);
    const bindings = {
      grid: blur.gridBuffer,
      noise: arena.uniform('noise', packUniform([left, top], [noise])),
      seeds: arena.filled('seeds', Uint32Array.from(seeds)),
      values,
    };
    const shader = { label: 'add noise', sources: [...GRID_SOURCES, hashSource, noiseSource] };
    await loader.load(job, sharp);
    await job.run([
      ...blur.apply('forward', loader.values, light),
      loader.develop(light, values),
      job.gpu.bind(shader, bindings, length / 128, length * 60),
    ]);
    return createFrameReader(arena, grid, values)(seeds.length);
  });
}
