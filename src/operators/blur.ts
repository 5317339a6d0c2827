import correlateSource from '../../shaders/blur/correlate.wgsl?raw';
import precomputedSource from '../../shaders/blur/precomputed.wgsl?raw';
import separableSource from '../../shaders/blur/separable.wgsl?raw';
import storeSource from '../../shaders/blur/store.wgsl?raw';
import stripSource from '../../shaders/blur/strip.wgsl?raw';
import { type Kernel, kernelRadius } from '../core/psf.ts';
import { type Arena, packUniform } from '../gpu/arena.ts';
import type { Dispatch, Gpu } from '../gpu/gpu.ts';
import type { Ending, Shader } from '../gpu/shader.ts';
import { GRID_SOURCES, type Grid, gridLength, gridQuads, gridRows, gridUniform } from './grid.ts';

/** H maps the grid onto its observed pixels; `gram` is HᵀH. */
export type BlurMode = 'forward' | 'adjoint' | 'gram';

export interface Blur {
  grid: Grid;
  gridBuffer: GPUBuffer;
  /** The ending defines `finish` and `finish_strip`: see strip.wgsl. The input of `adjoint` is zero in the margin. */
  fused(mode: BlurMode, field: GPUBuffer, ending: Ending): Dispatch[];
  apply(mode: BlurMode, field: GPUBuffer, output: GPUBuffer): Dispatch[];
}

type Fused = Blur['fused'];

const ROWS = 8;
/** Each radius is a pipeline to compile, so they are few. Past the last, the window outgrows the registers. */
const FUSED_RADII = [1, 2, 3, 4, 5, 6, 8];

/** Strips in the grid; `finish_strip` is called once for each. */
export function stripCount(grid: Grid): number {
  return gridQuads(grid) * Math.ceil(gridRows(grid) / ROWS) * grid.frames;
}

/** 128 strips fill the 16 KiB of workgroup storage that every device has. */
function threadsOn({ smallWorkgroups }: Gpu): number {
  return smallWorkgroups ? 32 : 128;
}

export function createBlur(arena: Arena, grid: Grid, kernel: Kernel): Blur {
  const gridBuffer = arena.uniform('grid', gridUniform(grid));
  const radius = FUSED_RADII.find((candidate) => candidate >= kernelRadius(kernel));
  const fused =
    kernel.factors && radius
      ? onePass(arena, grid, gridBuffer, kernel.factors, radius)
      : severalPasses(arena, grid, gridBuffer, kernel);
  const store = { label: 'store', sources: [storeSource] };
  return {
    grid,
    gridBuffer,
    fused,
    apply: (mode, field, output) => fused(mode, field, { shader: store, bindings: { output } }),
  };
}

function joined(name: string, source: string, constants: Shader['constants'], ending: Shader): Shader {
  return {
    label: `${name} + ${ending.label}`,
    sources: [...GRID_SOURCES, stripSource, source, ...ending.sources],
    constants: { ROWS, ...constants, ...ending.constants },
  };
}

function onePass(
  arena: Arena,
  grid: Grid,
  gridBuffer: GPUBuffer,
  { column, row }: NonNullable<Kernel['factors']>,
  radius: number,
): Fused {
  const halo = Math.ceil(radius / 2);
  const constants = {
    THREADS: threadsOn(arena.gpu),
    RADIUS: radius,
    TAPS: 2 * radius + 1,
    HALO: halo,
    TALL: ROWS + 2 * radius,
    WIDE: 4 + 2 * radius,
    SPAN: 2 * halo + 1,
  };
  const tapsOf = (mode: BlurMode): GPUBuffer => {
    const taps = new Float32Array(4 * constants.TAPS);
    for (let offset = -radius; offset <= radius; offset++) {
      const impulse = Number(offset === 0);
      const pair = (line: Float64Array): number[] => [
        mode === 'adjoint' ? impulse : (line[(line.length >> 1) - offset] ?? 0),
        mode === 'forward' ? impulse : (line[(line.length >> 1) + offset] ?? 0),
      ];
      taps.set([...pair(column), ...pair(row)], 4 * (offset + radius));
    }
    return arena.uniform(`${mode} taps`, taps);
  };
  const taps = { forward: tapsOf('forward'), adjoint: tapsOf('adjoint'), gram: tapsOf('gram') };
  return (mode, field, { shader, bindings }) => [
    arena.gpu.bind(
      joined('separable', separableSource, constants, shader),
      { grid: gridBuffer, field, taps: taps[mode], ...bindings },
      stripCount(grid) / (constants.THREADS - 2 * halo),
      gridLength(grid) * (16 * constants.TAPS + 40),
    ),
  ];
}

function severalPasses(arena: Arena, grid: Grid, gridBuffer: GPUBuffer, kernel: Kernel): Fused {
  const length = gridLength(grid);
  const scratch = [arena.storage('blur scratch', length), arena.storage('blur scratch', length)];
  const { width, height, factors } = kernel;
  const parts = factors
    ? [
        { width: 1, height, values: factors.column },
        { width, height: 1, values: factors.row },
      ]
    : [kernel];
  const forward = parts.map((part, i) => stencilOf(arena, part, -1, i === parts.length - 1));
  const adjoint = parts.map((part) => stencilOf(arena, part, 1, false));
  const passes = { forward, adjoint, gram: [...forward, ...adjoint] };
  const correlate = { label: 'correlate', sources: [...GRID_SOURCES, correlateSource] };

  return (mode, field, { shader, bindings }) => {
    let input = field;
    const dispatches = passes[mode].map(({ stencil, taps }, i) => {
      const resources = { grid: gridBuffer, stencil, taps, input, output: scratch[i % 2] };
      input = resources.output;
      return arena.gpu.bind(correlate, resources, length / 512, length * taps.size);
    });
    const ending = arena.gpu.bind(
      joined('precomputed', precomputedSource, { THREADS: 128 }, shader),
      { grid: gridBuffer, field, responses: input, ...bindings },
      stripCount(grid) / 128,
      length * 40,
    );
    return [...dispatches, ending];
  };
}

/** Lays a kernel out for correlate.wgsl. `direction` −1 flips it, which makes the correlation a convolution. */
function stencilOf(
  arena: Arena,
  { width, height, values }: Omit<Kernel, 'factors'>,
  direction: 1 | -1,
  observe: boolean,
): { stencil: GPUBuffer; taps: GPUBuffer } {
  const [reachX, reachY] = [width >> 1, height >> 1];
  const left = Math.ceil(reachX / 4);
  const quads = left + Math.ceil((reachX + 1) / 4);
  const taps = new Float32Array(4 * quads * (2 * reachY + 1));
  for (const [i, value] of values.entries()) {
    const dx = direction * ((i % width) - reachX);
    const dy = direction * (Math.floor(i / width) - reachY);
    taps[(reachY + dy) * 4 * quads + 4 * left + dx] = value;
  }
  return {
    stencil: arena.uniform('stencil', packUniform([reachY, 2 * reachY + 1, left, quads, Number(observe)])),
    taps: arena.filled('taps', taps),
  };
}
