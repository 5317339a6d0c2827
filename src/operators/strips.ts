import stripSource from '../../shaders/blur/strip.wgsl?raw';
import type { Shader } from '../gpu/shader.ts';
import { GRID_SOURCES, type Grid, gridQuads, gridRows } from './grid.ts';

export const ROWS = 8;

/** Strips in the grid; `finish_strip` is called once for each. */
export function stripCount(grid: Grid): number {
  return gridQuads(grid) * Math.ceil(gridRows(grid) / ROWS) * grid.frames;
}

/** A kernel whose threads each own a strip, with its ending: see strip.wgsl. */
export function overStrips(name: string, source: string, constants: Shader['constants'], ending: Shader): Shader {
  return {
    label: `${name} + ${ending.label}`,
    sources: [...GRID_SOURCES, stripSource, source, ...ending.sources],
    constants: { ROWS, ...constants, ...ending.constants },
  };
}
