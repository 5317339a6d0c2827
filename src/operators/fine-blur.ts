// The blur from a grid finer than the camera's, with Hᵀ(HHᵀ + εI)⁻¹ along each axis in place of Hᵀ. That makes one
// gradient step undo most of what the blur did, so a few layers do the work of hundreds.
import bandSource from '../../shaders/fine/band.wgsl?raw';
import spreadSource from '../../shaders/fine/spread.wgsl?raw';
import turnSource from '../../shaders/fine/turn.wgsl?raw';
import { type Arena, packUniform } from '../gpu/arena.ts';
import type { Dispatch } from '../gpu/gpu.ts';
import type { Bindings, Ending } from '../gpu/shader.ts';
import { type Blur, storingIn } from './blur.ts';
import { type BandRow, type FineOptics, fineAxis } from './fine-axis.ts';
import { GRID_SOURCES, type Grid, gridLength, gridQuads, gridRows, gridUniform } from './grid.ts';
import { overStrips, stripCount } from './strips.ts';

export function fineGrid({ width, height, margin, frames }: Grid, zoom: number): Grid {
  return { width: zoom * width, height: zoom * height, margin: zoom * margin, frames };
}

/** Its `grid` is the fine one. It has the two modes that a solver for point sources uses; `adjoint` takes the camera's grid. */
export function createFineBlur(arena: Arena, camera: Grid, optics: FineOptics): Blur {
  const { gpu } = arena;
  const grid = fineGrid(camera, optics.zoom);
  const gridBuffer = arena.uniform('grid', gridUniform(grid));
  const [down, across] = [camera.height, camera.width].map((pixels) => fineAxis(pixels, camera.margin, optics));
  const rowGroups = Math.ceil(camera.height / 4);
  const [turned, rows] = ['turned', 'camera rows'].map((label) =>
    arena.storage(label, 16 * rowGroups * gridQuads(grid) * grid.frames),
  );

  const banded = (
    matrix: BandRow[],
    lines: number,
    quads: number,
  ): { bindings: Bindings; blocks: number; cost: number } => {
    const { weights, groups, reach } = inGroups(matrix, lines);
    const band = arena.uniform('band', packUniform([lines, quads, groups, reach]));
    const blocks = grid.frames * groups * quads;
    return {
      bindings: { grid: gridBuffer, band, weights: arena.filled('band', weights) },
      blocks,
      cost: 40 * blocks * reach,
    };
  };
  const turn = ({ bindings, blocks, cost }: ReturnType<typeof banded>, input: GPUBuffer, output: GPUBuffer): Dispatch =>
    gpu.bind(
      { label: 'turn', sources: [...GRID_SOURCES, bandSource, turnSource] },
      { ...bindings, input, output },
      blocks / 128,
      cost,
    );
  const shifted = ({ first, weights }: BandRow): BandRow => ({ first: first + camera.margin, weights });
  const observedRows = down.forward.map((_, first) => shifted({ first, weights: Float64Array.of(1) }));
  const passes = {
    gram: [banded(down.forward, gridRows(grid), gridQuads(grid)), banded(across.gram, 4 * gridQuads(grid), rowGroups)],
    adjoint: [
      banded(observedRows, gridRows(camera), gridQuads(camera)),
      banded(across.backward.map(shifted), 4 * gridQuads(camera), rowGroups),
    ],
  };
  const spread = banded(down.backward, 4 * rowGroups, gridQuads(grid));

  const fused = (mode: unknown, field: GPUBuffer, { shader, bindings }: Ending): Dispatch[] => {
    if (mode !== 'gram' && mode !== 'adjoint') throw new Error('The fine blur has only gram and adjoint modes.');
    return [
      turn(passes[mode][0], field, turned),
      turn(passes[mode][1], turned, rows),
      gpu.bind(
        overStrips('spread', bandSource + spreadSource, {}, shader),
        { ...spread.bindings, input: rows, field, ...bindings },
        stripCount(grid) / 128,
        spread.cost + 40 * gridLength(grid),
      ),
    ];
  };
  return {
    grid,
    gridBuffer,
    fused,
    apply: (mode, field, output) => fused(mode, field, storingIn(output)),
  };
}

/** As band.wgsl reads it. Rows that fill the last group are zero. */
function inGroups(matrix: BandRow[], lines: number): { weights: Float32Array; groups: number; reach: number } {
  const spans = Array.from({ length: Math.ceil(matrix.length / 4) }, (_, group) => {
    const members = matrix.slice(4 * group, 4 * group + 4);
    const first = Math.min(...members.map((row) => row.first));
    return { members, first, end: Math.max(...members.map((row) => row.first + row.weights.length)) };
  });
  const reach = Math.max(...spans.map(({ first, end }) => end - first));
  const weights = new Float32Array(4 * (reach + 1) * spans.length);
  for (const [group, { members, first }] of spans.entries()) {
    const [head, start] = [4 * (reach + 1) * group, Math.min(first, lines - reach)];
    weights[head] = start;
    for (const [lane, row] of members.entries())
      for (const [k, weight] of row.weights.entries()) weights[head + 4 * (1 + row.first + k - start) + lane] = weight;
  }
  return { weights, groups: spans.length, reach };
}
