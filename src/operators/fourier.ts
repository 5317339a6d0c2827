// Convolution by Fourier transforms, whose cost does not depend on the kernel.
import butterflySource from '../../shaders/fourier/butterfly.wgsl?raw';
import enterSource from '../../shaders/fourier/enter.wgsl?raw';
import filterSource from '../../shaders/fourier/filter.wgsl?raw';
import foldSource from '../../shaders/fourier/fold.wgsl?raw';
import leaveSource from '../../shaders/fourier/leave.wgsl?raw';
import stageSource from '../../shaders/fourier/stage.wgsl?raw';
import { type Kernel, kernelRadius } from '../core/psf.ts';
import { remembered } from '../core/remembered.ts';
import { type Arena, packUniform } from '../gpu/arena.ts';
import type { Dispatch } from '../gpu/gpu.ts';
import type { Bindings, Shader } from '../gpu/shader.ts';
import { GRID_SOURCES, type Grid, gridUniform } from './grid.ts';
import { product, radicesFor } from './radices.ts';

/** Makes P = (1 + flat) / (|H|² + flat + slope · |∇|²), a damped inverse of HᵀH that leaves the mean alone. */
export interface Damping {
  flat: number;
  slope: number;
}

/** H, Hᵀ or neither, and P if there is `damping`. `spread` is H where `Blur` would cut it to the field of view. */
export interface Filter {
  blur: 'forward' | 'spread' | 'adjoint' | 'none';
  damping?: Damping;
}

/** Filters the whole grid, with zeros beyond it. The output's filler is left unclean: see `precomputed.wgsl`. */
export type FourierFilter = (filter: Filter, input: GPUBuffer, output: GPUBuffer) => Dispatch[];

type Taps = Omit<Kernel, 'factors'>;

interface Stage {
  radix: number;
  stride: number;
  sharing: number;
  twiddles: GPUBuffer;
}

const LAPLACIAN: Taps = { width: 3, height: 3, values: Float64Array.of(0, -1, 0, -1, 4, -1, 0, -1, 0) };
/** P reaches further than H. A gap keeps one border's residual from the opposite border. */
const GAP = 8;
/** The stages at the ends are slow to compile, so every size shares them. */
const FIRST_RADIX = 6;
const LAST_RADIX = 4;

/** `kernels` holds one for all frames, or one for each. */
export function createFourierFilter(arena: Arena, grid: Grid, kernels: Kernel[]): FourierFilter {
  const { gpu } = arena;
  const padding = 2 * Math.max(grid.margin, ...kernels.map(kernelRadius)) + GAP;
  const down = [FIRST_RADIX, ...radicesFor((grid.height + padding) / 2 / FIRST_RADIX)];
  const across = [...radicesFor((grid.width + padding) / 4 / LAST_RADIX), LAST_RADIX];
  const [rows, quads] = [down, across].map(product);
  const stages = [...stagesOf(arena, down, quads, 0), ...stagesOf(arena, across, 1, 1)];
  const last = stages.length - 1;
  const angles = Array.from({ length: rows }, (_, row) => (Math.PI * row) / (2 * rows));
  const shared = {
    grid: arena.uniform('grid', gridUniform(grid)),
    turns: arena.filled('turns', Float32Array.from(angles.flatMap((angle) => [Math.cos(angle), Math.sin(angle)]))),
  };

  const bind = (index: number, plane: GPUBuffer, { label, sources, constants }: Shader, more?: Bindings): Dispatch => {
    const { radix, stride, sharing, twiddles } = stages[index];
    const threads = plane.size / 32 / radix;
    const stage = arena.uniform('stage', packUniform([threads, stride, sharing, quads, rows]));
    const sizes = { RADIX: radix, PAIRS: (radix - 1) >> 1, TONES: (radix >> 1) + 1 };
    return gpu.bind(
      { label, sources: [...GRID_SOURCES, butterflySource, ...sources], constants: { ...sizes, ...constants } },
      { ...shared, stage, twiddles, plane, ...more },
      threads / 64,
      plane.size * 10,
    );
  };
  const between = (plane: GPUBuffer, from: number, INVERSE: boolean): Dispatch[] =>
    stages
      .slice(from, last)
      .map((_, i) => bind(from + i, plane, { label: 'fourier stage', sources: [stageSource], constants: { INVERSE } }));
  const filtering = (plane: GPUBuffer, response: number[], spectra: Bindings): Dispatch =>
    bind(
      last,
      plane,
      { label: 'fourier filter', sources: [filterSource] },
      { response: arena.uniform('response', packUniform([], response)), ...spectra },
    );

  const plane = arena.storage('fourier plane', 8 * rows * quads * grid.frames);
  const spectrumOf = (all: Taps[]): GPUBuffer => {
    const spectrum = arena.filled('spectrum', folded(all, rows, quads));
    const unused = { transfer: plane, roughness: plane };
    for (const dispatch of [...between(spectrum, 0, false), filtering(spectrum, Array(6).fill(0), unused)])
      gpu.record(dispatch);
    return spectrum;
  };
  const transfer = spectrumOf(kernels);
  let roughness: GPUBuffer | undefined;
  const [inwards, outwards] = [between(plane, 1, false), between(plane, 1, true).reverse()];

  // A solver asks for the same few filters in thousands of layers.
  const enter = remembered((input: GPUBuffer) =>
    bind(0, plane, { label: 'fourier enter', sources: [foldSource, enterSource] }, { input }),
  );
  const leave = remembered((output: GPUBuffer) =>
    bind(0, plane, { label: 'fourier leave', sources: [foldSource, leaveSource] }, { output }),
  );
  const multiply = remembered((key: string) => {
    const { blur, damping }: Filter = JSON.parse(key);
    if (damping?.slope) roughness ??= spectrumOf([LAPLACIAN]);
    const gain = (1 + (damping?.flat ?? 0)) / (4 * rows * quads);
    const above = blur === 'none' ? [0, 0, gain] : [gain, blur === 'adjoint' ? -gain : gain, 0];
    const below = damping ? [1, damping.flat, damping.slope] : [0, 1, 0];
    return filtering(plane, [...above, ...below], { transfer, roughness: roughness ?? transfer });
  });
  return (filter, input, output) => [
    enter(input),
    ...inwards,
    multiply(JSON.stringify(filter)),
    ...outwards,
    leave(output),
  ];
}

/** `spacing` is the distance between points along the axis. `spread` is 1 if a point's columns lie along it too. */
function stagesOf(arena: Arena, radices: number[], spacing: number, spread: 0 | 1): Stage[] {
  return radices.map((radix, i) => {
    const run = product(radices.slice(i + 1));
    const twiddles = Float32Array.from({ length: 8 * run }, (_, at) => {
      const angle = (-2 * Math.PI * ((at >> 3) + (spread * (at % 4)) / 4)) / (run * radix);
      return at % 8 < 4 ? Math.cos(angle) : Math.sin(angle);
    });
    return { radix, stride: run * spacing, sharing: spacing, twiddles: arena.filled('twiddles', twiddles) };
  });
}

/** Kernels with their origins at the first point, folded as fold.wgsl folds a frame. */
function folded(kernels: Taps[], rows: number, quads: number): Float32Array {
  const points = new Float32Array(8 * rows * quads * kernels.length);
  for (const [frame, { width, height, values }] of kernels.entries()) {
    for (const [i, value] of values.entries()) {
      const x = ((i % width) - (width >> 1) + 4 * quads) % (4 * quads);
      const y = Math.floor(i / width) - (height >> 1);
      const at = 8 * ((frame * rows + ((y + rows) % rows)) * quads + (x >> 2)) + (x % 4);
      const angle = (Math.PI * y) / (2 * rows);
      points[at] += value * Math.cos(angle);
      points[at + 4] += value * Math.sin(angle);
    }
  }
  return points;
}
