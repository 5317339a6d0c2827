import shownSource from '../../shaders/display/shown.wgsl?raw';
import type { Camera, Range } from '../core/view.ts';
import { type Arena, packUniform } from '../gpu/arena.ts';
import { GRID_SOURCES, type Grid, gridUniform } from '../operators/grid.ts';

/** One frame on a grid, or three for colour, less `reference` if there is one. */
export interface Shown {
  grid: Grid;
  values: GPUBuffer;
  reference?: GPUBuffer;
}

export interface Look {
  camera?: Camera;
  range?: Range;
  domain?: Range;
  signed?: boolean;
  /** Zoomed out, take the mean and not the extreme. */
  smooth?: boolean;
  brightness?: number;
}

export const SHOWN_SOURCES = [...GRID_SOURCES, shownSource];

const NO_CAMERA: Camera = { width: 0, height: 0, centre: { x: 0, y: 0 }, zoom: 1 };

/** In the order of their bindings. */
export function shownBindings(
  arena: Arena,
  { grid, values, reference }: Shown,
  { camera = NO_CAMERA, range = [0, 1], domain = [0, 1], signed = false, smooth = false, brightness = 1 }: Look = {},
): Record<string, GPUBuffer> {
  const { width, height, centre, zoom } = camera;
  const look = [
    width,
    height,
    centre.x,
    centre.y,
    ...range,
    ...domain,
    zoom,
    Number(Boolean(reference)),
    Number(signed),
    Number(smooth),
    brightness,
  ];
  return {
    grid: arena.uniform('grid', gridUniform(grid)),
    look: arena.uniform('look', packUniform([], look)),
    values,
    reference: reference ?? values,
  };
}
