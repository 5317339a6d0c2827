import { InputError } from '../core/errors.ts';
import { kernelOf, kernelRadius } from '../core/psf.ts';
import type { Method } from '../core/settings.ts';
import type { PixelSource, Region, StackInfo } from '../core/stack.ts';
import { clamp, psnr } from '../core/statistics.ts';
import { type Camera, isSigned, type PanelId, type Point, scaleOf } from '../core/view.ts';
import { measure, probe } from '../display/measure.ts';
import type { Coat, Painter } from '../display/painter.ts';
import type { Shown } from '../display/shown.ts';
import { Arena } from '../gpu/arena.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Job } from '../gpu/job.ts';
import { gridFor } from '../operators/grid.ts';
import type { NetworkStatus, PanelResult, Rendered, RenderRequest } from './api.ts';
import { scalesFor } from './contrast.ts';
import { truthSeries } from './dataset.ts';
import { type Contents, FramePreview } from './frame-preview.ts';
import { degradationOf, type Problem } from './problem.ts';
import type { Order, Restorations } from './restorations.ts';
import { isWhole, sideWithin, windowOf } from './tiles.ts';

export interface Truth {
  source: PixelSource;
  peak: number;
}

/** What there is to compare. Without a problem, only the frame itself can be shown. */
export interface Subject {
  source: PixelSource;
  truth: Truth | undefined;
  problem: Problem | undefined;
  /** Why there will be no problem, if the survey has failed. */
  unusable: string | undefined;
  orderFor(method: Method, problem: Problem): Promise<Order & { network?: NetworkStatus }>;
}

/** What a panel shows, as `values − reference`, and what of it is scored against the truth. */
interface Panel extends Pick<PanelResult<never>, 'milliseconds' | 'network' | 'problem' | 'pending'> {
  values?: Contents;
  reference?: Contents;
  scored?: Contents;
}

/** While a control moves, the quick ones are those that keep up. */
const QUICKEST_FIRST: PanelId[] = ['blurred', 'truth', 'wiener', 'bd2n2', 'richardson-lucy', 'fista', 'ista', 'drnn'];
/** How long a render waits for an image's results. Those that take longer follow. */
const PATIENCE_MS = 100;
/** The side of the part of a large grey image that is restored on screen. */
const WINDOW_SIDE = { hardware: 1536, software: 256 };
const UNRESTORED_BRIGHTNESS = 0.4;

/** Turns a request into the panels of the Compare workspace. One call at a time. */
export class Comparison<Picture> {
  private readonly preview: FramePreview;
  private onScreen = new Map<PanelId, { shown: Shown; region: Region }>();

  constructor(
    private readonly gpu: Gpu,
    private readonly paint: Painter<Picture>,
    private readonly restorations: Restorations,
  ) {
    this.preview = new FramePreview(gpu, restorations);
  }

  async render(
    job: Job,
    { source, truth, problem, unusable, orderFor }: Subject,
    request: RenderRequest,
  ): Promise<Omit<Rendered<Picture>, 'indexed'>> {
    const { preview, gpu } = this;
    const { settings, camera, colours } = request;
    const stack = source.info;
    const frame = clamp(request.frame, 0, stack.frames - 1);
    const mode = request.mode === 'error' && !truth ? 'result' : request.mode;
    const series = (problem?.channels ?? [settings.channel]).map((channel) => ({ ...settings, channel }));
    const region = this.regionOf(stack, camera, problem);
    const { width, height } = region;
    const psf = problem?.calibration.scene.psf;
    const grid = psf
      ? gridFor(region, series.length, kernelOf(psf), problem.kind)
      : { width, height, frames: series.length, margin: 0 };
    const smooth = problem?.kind === 'image';
    this.onScreen = new Map();
    await this.restorations.stop(request.panels);

    const runs = await preview.runs('stack', source, series, frame);
    const cutting = await preview.cutting(job, 'stack', source, runs, region, problem);
    const staged = problem && (await preview.staged(job, grid, problem, cutting));
    const known =
      truth &&
      (await preview
        .runs(
          'truth',
          truth.source,
          series.map((one) => truthSeries(truth.source.info, one)),
          frame,
        )
        .then((all) => preview.cutting(job, 'truth', truth.source, all, region))
        .then((part) => preview.loaded(job, 'truth', grid, part)));
    const scales = scalesFor(problem, runs[0].samples, request.contrast);

    const deadline = smooth ? performance.now() + PATIENCE_MS : Number.POSITIVE_INFINITY;
    const compute = async (id: PanelId): Promise<Panel> => {
      if (id === 'blurred') {
        const values = await preview.loaded(job, 'blurred', grid, cutting);
        return { values, scored: smooth ? values : staged };
      }
      if (!problem || !staged) return { problem: unusable };
      if (id === 'truth') return { values: known };
      const { network, ...order } = await orderFor(id, problem);
      const estimate = await this.restorations.get(staged, order, deadline);
      if (!estimate) return { pending: true, network };
      const about = { scored: estimate, milliseconds: estimate.milliseconds, network };
      if (mode !== 'residual') return { ...about, values: estimate, reference: mode === 'error' ? known : undefined };
      return { ...about, values: staged, reference: await preview.reblurred(job, grid, estimate) };
    };
    const computed = new Map<PanelId, Panel>();
    for (const id of QUICKEST_FIRST)
      if (request.panels.includes(id)) computed.set(id, await compute(id).catch(asProblem));

    const overview = isWhole(region, stack) ? undefined : await preview.overview(source, runs);
    const backdrop = (id: PanelId): Coat[] => {
      if (!overview) return [];
      // The overview is of the file, which is the truth while it is being blurred.
      const brightness = id === (problem && degradationOf(problem) ? 'truth' : 'blurred') ? 1 : UNRESTORED_BRIGHTNESS;
      const look = { camera: shrunk(camera, overview.shrinking), range: scales.input.range, smooth, brightness };
      return [{ shown: overview.shown, look, colours: colours.plain }];
    };
    const panels = await Arena.during(gpu, (arena) =>
      Promise.all(
        request.panels.map(async (id): Promise<PanelResult<Picture>> => {
          const { values, reference, scored, ...about } = computed.get(id) as Panel;
          const scale = scaleOf(id, mode, problem?.kind);
          if (!values) return { id, scale, picture: null, histogram: [], ...about };
          const { range, domain } = scales[scale];
          const shown = { grid, values: values.buffer, reference: reference?.buffer };
          this.onScreen.set(id, { shown, region });
          const signed = isSigned(scale);
          const look = { camera: { ...camera, centre: inRegion(camera.centre, region) }, range, signed, smooth };
          const picture = this.paint(arena, [
            ...backdrop(id),
            { shown, look, colours: colours[signed ? 'signed' : 'plain'] },
          ]);
          const [{ histogram }, error] = await Promise.all([
            preview.derived(`${id} histogram`, [values, reference, ...domain], () => measure(gpu, shown, domain)),
            known &&
              scored &&
              preview.derived(`${id} error`, [scored, known], () =>
                measure(gpu, { grid, values: scored.buffer, reference: known.buffer }),
              ),
          ]);
          return {
            id,
            scale,
            picture,
            histogram,
            psnr: truth && error && psnr(error.meanSquare, truth.peak),
            ...about,
          };
        }),
      ),
    );
    await gpu.settled();
    return {
      stack,
      truthName: truth?.source.info.name ?? null,
      peak: truth?.peak ?? null,
      calibration: problem?.calibration ?? null,
      frame,
      colour: series.length > 1,
      region: overview ? region : null,
      mode,
      panels,
      scales,
    };
  }

  async probe(points: Point[]): Promise<Partial<Record<PanelId, Float32Array>>> {
    if (points.length === 0) return {};
    const readings = [...this.onScreen].map(async ([id, { shown, region }]) => {
      const places = points.map((point) => inRegion(point, region));
      const isInside = ({ x, y }: Point): boolean => x >= 0 && x <= region.width && y >= 0 && y <= region.height;
      return [id, (await probe(this.gpu, shown, places)).map((value, i) => (isInside(places[i]) ? value : Number.NaN))];
    });
    return Object.fromEntries(await Promise.all(readings));
  }

  async clear(): Promise<void> {
    this.onScreen.clear();
    await this.restorations.clear();
    this.preview.clear();
  }

  private regionOf(stack: StackInfo, { centre }: Camera, problem: Problem | undefined): Region {
    const most = Math.floor(sideWithin(this.gpu) / Math.sqrt(1.5));
    if (problem?.kind !== 'image') return windowOf(stack, centre, most);
    const { psf } = problem.calibration.scene;
    const side =
      Math.min(most, WINDOW_SIDE[this.gpu.adapter.software ? 'software' : 'hardware']) /
      Math.sqrt(problem.channels.length);
    return windowOf(stack, centre, Math.round(Math.max(side, psf ? 6 * kernelRadius(kernelOf(psf)) : 0)));
  }
}

function inRegion({ x, y }: Point, { left, top }: Region): Point {
  return { x: x - left, y: y - top };
}

function shrunk(camera: Camera, factor: number): Camera {
  return {
    ...camera,
    centre: { x: camera.centre.x / factor, y: camera.centre.y / factor },
    zoom: camera.zoom * factor,
  };
}

/** A method that cannot take these settings says so in its panel, and the others go on. */
function asProblem(error: unknown): Panel {
  if (error instanceof InputError) return { problem: error.message };
  throw error;
}
