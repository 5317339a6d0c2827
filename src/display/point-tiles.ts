// A table's picture as a map is made: in square tiles at scales a factor of two apart, each drawn once from the points
// that light it. A view is put together from tiles alone, so its cost does not depend on the number of points.
import resampleSource from '../../shaders/points/resample.wgsl?raw';
import settleSource from '../../shaders/points/settle.wgsl?raw';
import splatSource from '../../shaders/points/splat.wgsl?raw';
import workgroupSource from '../../shaders/workgroup.wgsl?raw';
import { GAUSSIAN_REACH, normalCdf } from '../core/normal.ts';
import type { Camera } from '../core/view.ts';
import { Arena, packUniform } from '../gpu/arena.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Job } from '../gpu/job.ts';
import { PAGE_POINTS, POINT_FLOATS, type PointIndex, pagesIn } from '../localize/point-index.ts';
import { GRID_SOURCES, gridLength, gridUniform } from '../operators/grid.ts';
import type { Shown } from './shown.ts';
import { boxOf, type Piece, parentOf, piecesOf, pixelOf, SIDE, type Tile } from './tile-layout.ts';

const constants = { SIDE, UNIT: 2 ** 24, REACH: GAUSSIAN_REACH, TAIL: normalCdf(-GAUSSIAN_REACH) };
const SPLAT = { label: 'splat points', sources: [workgroupSource, splatSource], constants };
const SETTLE = { label: 'settle tile', sources: [workgroupSource, settleSource], constants };
const RESAMPLE = { label: 'resample tile', sources: [...GRID_SOURCES, resampleSource], constants };

/** Points go to the GPU this many pages at a time, so that it never holds the table. */
const PAGES_AT_ONCE = 128;
/** 64 MiB. A view that needs more than half of them keeps twice what it needs. */
const TILES_KEPT = 256;
const MOST_PIXELS_A_THREAD = 4096;
const MOST_LEVELS_UP = 16;

const keyOf = ({ level, column, row }: Tile): string => `${level} ${column} ${row}`;

export class PointTiles {
  /** The least recently used come first. A tile that no point lights is null. */
  private readonly tiles = new Map<string, GPUBuffer | null>();
  private readonly spare: GPUBuffer[] = [];
  private readonly arena: Arena;
  private readonly buffers: Record<'placing' | 'points' | 'sums', GPUBuffer>;
  private readonly staged = new Float32Array(PAGES_AT_ONCE * PAGE_POINTS * POINT_FLOATS);
  private capacity = TILES_KEPT;

  constructor(
    private readonly gpu: Gpu,
    private index: PointIndex,
  ) {
    this.arena = new Arena(gpu);
    this.buffers = {
      placing: this.arena.uniform('placing', packUniform([0, 0], [0, 0, 0])),
      points: this.arena.storage('points', this.staged.length),
      sums: this.arena.storage('sums', 2 * SIDE * SIDE),
    };
  }

  /** Forgets the tiles, unless they are of these points. */
  show(index: PointIndex): void {
    if (index === this.index) return;
    this.index = index;
    for (const key of this.tiles.keys()) this.forget(key);
  }

  /** The tiles that this view needs and that have not been made yet. */
  missing(camera: Camera): Tile[] {
    const pieces = piecesOf(this.index, camera);
    this.capacity = Math.max(TILES_KEPT, 2 * pieces.length);
    return pieces.map(({ tile }) => tile).filter((tile) => this.use(tile) === undefined);
  }

  /** Calls must not overlap. */
  async make(job: Job, tile: Tile): Promise<void> {
    const { gpu, index, buffers, staged } = this;
    const box = boxOf(tile);
    const pages = pagesIn(index, box);
    const scale = 1 / pixelOf(tile);
    const footprint = (sigma: number): number => Math.min(SIDE, 2 * GAUSSIAN_REACH * sigma * scale + 4) ** 2;
    // No point is drawn with a deviation of more than a camera pixel.
    const lanes = Math.ceil(footprint(1) / MOST_PIXELS_A_THREAD);
    if (pages.length > 0) gpu.overwrite(buffers.sums);
    for (let first = 0; first < pages.length; first += PAGES_AT_ONCE) {
      let floats = 0;
      for (const page of pages.slice(first, first + PAGES_AT_ONCE)) {
        staged.set(page, floats);
        floats += page.length;
      }
      const count = floats / POINT_FLOATS;
      gpu.write(buffers.points, staged.subarray(0, floats));
      gpu.write(buffers.placing, packUniform([count, lanes], [box[0], box[1], scale]));
      await job.run([gpu.bind(SPLAT, buffers, (count * lanes) / 64, 20 * count * footprint(index.sigma.typical))]);
      if (index !== this.index) return;
    }
    for (const key of this.tiles.keys()) if (this.tiles.size >= this.capacity) this.forget(key);
    const made = pages.length > 0 ? (this.spare.pop() ?? this.arena.storage('tile', SIDE * SIDE)) : null;
    if (made) gpu.record(gpu.bind(SETTLE, { ...buffers, tile: made }, (SIDE * SIDE) / 64, SIDE * SIDE));
    this.tiles.set(keyOf(tile), made);
  }

  /**
   * Records the view, in points to a square camera pixel. A coarser tile stands in for one that is missing, and
   * where there is none either there is no view. It covers only the field: `placed` is the camera that shows it.
   */
  view(arena: Arena, camera: Camera): { shown: Shown; placed: Camera } | null {
    const wanted = piecesOf(this.index, camera);
    const pieces = wanted.map((piece) => this.withStandIn(piece));
    if (pieces.length === 0 || pieces.includes(undefined)) return null;
    const lit = pieces.filter((piece): piece is Piece & { buffer: GPUBuffer } => Boolean(piece?.buffer));
    const [first, last] = [wanted[0], wanted[wanted.length - 1]];
    const size = { width: last.left + last.width - first.left, height: last.top + last.height - first.top };
    const grid = { ...size, margin: 0, frames: 1 };
    const shared = { grid: arena.uniform('grid', gridUniform(grid)), view: arena.storage('view', gridLength(grid)) };
    const slots = arena.uniformSlots('pieces', lit.length);
    slots.write(
      lit.map(({ tile, left, top, width, height }) => {
        const [pixel, box] = [pixelOf(tile), boxOf(tile)];
        const origin = [
          (camera.centre.x + (left - camera.width / 2) / camera.zoom - box[0]) / pixel,
          (camera.centre.y + (top - camera.height / 2) / camera.zoom - box[1]) / pixel,
        ];
        const rectangle = [left - first.left, top - first.top, width, height];
        return packUniform(rectangle, [...origin, 1 / (camera.zoom * pixel), pixel ** -2]);
      }),
    );
    for (const [i, { buffer, width, height }] of lit.entries()) {
      const bindings = { ...shared, piece: slots.at(i), tile: buffer };
      this.gpu.record(this.gpu.bind(RESAMPLE, bindings, (width * height) / 64, 50 * width * height));
    }
    const centre = { x: camera.width / 2 - first.left, y: camera.height / 2 - first.top };
    return { shown: { grid, values: shared.view }, placed: { ...camera, centre, zoom: 1 } };
  }

  dispose(): void {
    this.arena.dispose();
  }

  private withStandIn(piece: Piece): (Piece & { buffer: GPUBuffer | null }) | undefined {
    for (let up = 0, { tile } = piece; up <= MOST_LEVELS_UP; up++, tile = parentOf(tile)) {
      const buffer = this.use(tile);
      if (buffer !== undefined) return { ...piece, tile, buffer };
    }
    return undefined;
  }

  private use(tile: Tile): GPUBuffer | null | undefined {
    const key = keyOf(tile);
    const buffer = this.tiles.get(key);
    if (buffer !== undefined && this.tiles.delete(key)) this.tiles.set(key, buffer);
    return buffer;
  }

  private forget(key: string): void {
    const buffer = this.tiles.get(key);
    if (buffer) this.spare.push(buffer);
    this.tiles.delete(key);
  }
}
