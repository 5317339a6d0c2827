import gridSource from '../../shaders/grid.wgsl?raw';
import workgroupSource from '../../shaders/workgroup.wgsl?raw';
import { type Kernel, kernelRadius } from '../core/psf.ts';
import type { SceneKind } from '../core/scene.ts';
import { clamp } from '../core/statistics.ts';
import { packUniform } from '../gpu/arena.ts';

/**
 * How frames lie in a buffer. Each has a margin all round, because sources just outside the field of view shine
 * into it, and its rows are padded with zeros to whole vec4s ("quads").
 */
export interface Grid {
  width: number;
  height: number;
  margin: number;
  frames: number;
}

/** The WGSL that every shader over a grid starts with. */
export const GRID_SOURCES = [workgroupSource, gridSource];

export function gridQuads({ width, margin }: Grid): number {
  return Math.ceil((width + 2 * margin) / 4);
}

export function gridRows({ height, margin }: Grid): number {
  return height + 2 * margin;
}

/** Floats in a buffer of this grid. */
export function gridLength(grid: Grid): number {
  return 4 * gridQuads(grid) * gridRows(grid) * grid.frames;
}

export function gridUniform(grid: Grid): Int32Array {
  return packUniform([grid.width, grid.height, grid.margin, grid.frames, gridQuads(grid), gridRows(grid)]);
}

/** Where a line of observed pixels begins, in floats. Lines are counted through all the frames. */
export function lineStart(grid: Grid, line: number): number {
  const { height, margin } = grid;
  return (Math.floor(line / height) * gridRows(grid) + (line % height) + margin) * 4 * gridQuads(grid) + margin;
}

/** Lays back-to-back frames out on the grid, times `gain`. */
export function toGrid(grid: Grid, frames: ArrayLike<number>, gain = 1): Float32Array {
  const { width, height } = grid;
  const padded = new Float32Array(gridLength(grid));
  for (let line = 0; line < height * grid.frames; line++) {
    const start = lineStart(grid, line);
    for (let x = 0; x < width; x++) padded[start + x] = gain * frames[line * width + x];
  }
  return padded;
}

/** The observed pixels of a grid's values, back to back. */
export function fromGrid(grid: Grid, padded: Float32Array): Float32Array {
  const { width, height } = grid;
  const frames = new Float32Array(width * height * grid.frames);
  for (let line = 0; line < height * grid.frames; line++) {
    const start = lineStart(grid, line);
    frames.set(padded.subarray(start, start + width), line * width);
  }
  return frames;
}

/** What DRNN's patches need of an image's margin, beyond the blur's own reach. */
const PATCH_REACH = { least: 10, most: 16 };

/**
 * A source further out than half the PSF's radius sheds too little light into the frame to be told apart.
 * An image is lit everywhere, so all of it that the PSF reaches is unknown.
 */
export function gridFor(
  { width, height }: { width: number; height: number },
  frames: number,
  kernel: Kernel,
  scene: SceneKind = 'spikes',
): Grid {
  const radius = kernelRadius(kernel);
  const margin =
    scene === 'image' ? radius + clamp(radius, PATCH_REACH.least, PATCH_REACH.most) : Math.ceil(radius / 2);
  return { width, height, frames, margin };
}
