import { Cancelled } from '../../core/errors.ts';
import type { Camera } from '../../core/view.ts';
import { type Coat, createPainter, type Painter, type Surface } from '../../display/painter.ts';
import { PointTiles } from '../../display/point-tiles.ts';
import type { Shown } from '../../display/shown.ts';
import type { Tile } from '../../display/tile-layout.ts';
import { Arena } from '../../gpu/arena.ts';
import type { Gpu } from '../../gpu/gpu.ts';
import { brightDensity, type PointIndex } from '../../localize/point-index.ts';
import { toGrid } from '../../operators/grid.ts';
import { Memo } from '../memo.ts';
import type { Scheduler } from '../scheduler.ts';
import type { DrawnPanel, DrawRequest, LocalizePanel } from './api.ts';
import type { Toned } from './frame-views.ts';

export type Subject = Toned | PointIndex;

/** A view waits this long for its tiles. After that it is drawn from coarser ones, and again when they are made. */
const PATIENCE_MS = 30;

/** Draws the panels. It holds all their GPU memory, which is on one device and can be made again from plain data. */
export class Easel<Picture> {
  private readonly paint: Painter<Picture>;
  private readonly planes: Memo;
  private readonly tiles = new Map<LocalizePanel, PointTiles>();
  private readonly stop = new AbortController();
  private wanted: { tiles: PointTiles; camera: Camera }[] = [];
  private making: Promise<void> | undefined;
  private owesNews = false;

  constructor(
    readonly gpu: Gpu,
    surface: Surface<Picture>,
    private readonly scheduler: Scheduler,
    private readonly onTiles: () => void,
  ) {
    this.paint = createPainter(gpu, surface);
    this.planes = new Memo(() => new Arena(gpu));
  }

  get busy(): boolean {
    return this.making !== undefined;
  }

  /** Calls must not overlap. */
  async draw(request: DrawRequest, subjects: Partial<Record<LocalizePanel, Subject>>): Promise<DrawnPanel<Picture>[]> {
    const { panels, camera } = request;
    this.wanted = panels.flatMap((id) => {
      const subject = subjects[id];
      return subject && 'points' in subject ? { tiles: this.tilesOf(id, subject), camera } : [];
    });
    if (this.nextTile()) this.making ??= this.makeTiles();
    if (this.making) await Promise.race([this.making, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
    return Arena.during(this.gpu, async (arena) => {
      const drawn: DrawnPanel<Picture>[] = [];
      for (const id of panels) {
        const subject = subjects[id];
        const coat = subject && (await this.coatOf(arena, id, subject, request));
        const pending = Boolean(subject && this.tiles.get(id)?.missing(camera).length);
        this.owesNews ||= pending;
        drawn.push({ id, pending, picture: coat ? this.paint(arena, [coat]) : null });
      }
      await this.gpu.settled();
      return drawn;
    });
  }

  async dispose(): Promise<void> {
    this.stop.abort();
    await this.making;
    this.planes.clear();
    for (const tiles of this.tiles.values()) tiles.dispose();
  }

  private async coatOf(arena: Arena, id: LocalizePanel, subject: Subject, request: DrawRequest): Promise<Coat | null> {
    const { camera, colours, brightness } = request;
    if ('points' in subject) {
      const view = this.tilesOf(id, subject).view(arena, camera);
      const white = brightDensity(subject, 1 / camera.zoom) / brightness;
      return view && { shown: view.shown, colours: colours.plain, look: { camera: view.placed, range: [0, white] } };
    }
    const { plane, range } = subject;
    const shown = await this.planes.get(id, [plane], (owner): Shown => {
      const grid = { width: plane.width, height: plane.height, margin: 0, frames: 1 };
      return { grid, values: owner.filled(id, toGrid(grid, plane.values)) };
    });
    if (id === 'residual') return { shown, colours: colours.signed, look: { camera, range, signed: true } };
    const white = range[0] + (range[1] - range[0]) / brightness;
    return { shown, colours: colours.plain, look: { camera, range: [range[0], white], smooth: id === 'widefield' } };
  }

  private tilesOf(id: LocalizePanel, index: PointIndex): PointTiles {
    const tiles = this.tiles.get(id) ?? new PointTiles(this.gpu, index);
    this.tiles.set(id, tiles);
    tiles.show(index);
    return tiles;
  }

  private nextTile(): [PointTiles, Tile] | undefined {
    for (const { tiles, camera } of this.wanted) for (const tile of tiles.missing(camera)) return [tiles, tile];
    return undefined;
  }

  /** Always for the latest view. If the device fails, the next drawing finds that out. */
  private async makeTiles(): Promise<void> {
    try {
      await this.scheduler.runOnce(
        this.gpu,
        'preview',
        async (job) => {
          for (let next = this.nextTile(); next; next = this.nextTile()) {
            await job.checkpoint();
            await next[0].make(job, next[1]);
          }
        },
        this.stop.signal,
      );
    } catch (error) {
      if (!(error instanceof Cancelled || this.gpu.failure)) throw error;
    } finally {
      this.making = undefined;
      if (this.owesNews) this.onTiles();
      this.owesNews = false;
    }
  }
}
