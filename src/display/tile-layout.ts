// Where the tiles of a table's picture lie, and which of them a view is made from.
import type { Camera } from '../core/view.ts';
import type { Box, PointIndex } from '../localize/point-index.ts';
import { PAPER_ZOOM } from '../localize/render.ts';

/** Level 0 is the paper's grid, and each level up has pixels of twice the side. */
export interface Tile {
  level: number;
  column: number;
  row: number;
}

/** The rectangle of a view, in its pixels, that one tile fills. */
export interface Piece {
  tile: Tile;
  left: number;
  top: number;
  width: number;
  height: number;
}

export const SIDE = 256;
/** A tile repeats this much of its neighbours, so that it can be resampled without them. */
const APRON = 2;
const INNER = SIDE - 2 * APRON;
const FINEST_LEVEL = -4;

/** The side of a tile's pixels, in camera pixels. */
export function pixelOf({ level }: Pick<Tile, 'level'>): number {
  return 2 ** level / PAPER_ZOOM;
}

export function boxOf(tile: Tile): Box {
  const pixel = pixelOf(tile);
  const [left, top] = [tile.column, tile.row].map((place) => (place * INNER - APRON) * pixel);
  return [left, top, left + SIDE * pixel, top + SIDE * pixel];
}

export function parentOf({ level, column, row }: Tile): Tile {
  return { level: level + 1, column: column >> 1, row: row >> 1 };
}

/** They cover the part of the field that is in view. */
export function piecesOf(index: PointIndex, camera: Camera): Piece[] {
  const levelWithin = (side: number): number => Math.floor(Math.log2(side * PAPER_ZOOM) + 1e-9);
  // The picture has no detail finer than its sharpest points, so beyond that it is interpolated.
  const level = Math.max(levelWithin(1 / camera.zoom), levelWithin(index.sigma.sharp / 2), FINEST_LEVEL);
  const span = INNER * pixelOf({ level });
  const runsAlong = (centre: number, pixels: number, field: number): [place: number, start: number, size: number][] => {
    const pixelAt = (at: number): number => Math.round((Math.min(at, field) - centre) * camera.zoom + pixels / 2);
    const runs: [number, number, number][] = [];
    for (let place = Math.max(0, Math.floor((centre - pixels / 2 / camera.zoom) / span)); ; place++) {
      const [start, end] = [Math.max(0, pixelAt(place * span)), Math.min(pixels, pixelAt((place + 1) * span))];
      if (start >= pixels || place * span >= field) return runs;
      if (end > start) runs.push([place, start, end - start]);
    }
  };
  const columns = runsAlong(camera.centre.x, camera.width, index.width);
  return runsAlong(camera.centre.y, camera.height, index.height).flatMap(([row, top, height]) =>
    columns.map(([column, left, width]) => ({ tile: { level, column, row }, left, top, width, height })),
  );
}
