import { InputError } from '../core/errors.ts';
import { kernelOf } from '../core/psf.ts';
import type { Method } from '../core/settings.ts';
import type { PixelSource } from '../core/stack.ts';
import { clamp, psnr } from '../core/statistics.ts';
import { isSigned, type PanelId, type Point, scaleOf } from '../core/view.ts';
import { measure, probe } from '../display/measure.ts';
import type { Painter } from '../display/painter.ts';
import type { Shown } from '../display/shown.ts';
import { Arena } from '../gpu/arena.ts';
import type { Gpu } from '../gpu/gpu.ts';
import type { Job } from '../gpu/job.ts';
import type { Recipe } from '../methods/restorer.ts';
import { gridFor } from '../operators/grid.ts';
import type { NetworkStatus, PanelResult, Rendered, RenderRequest } from './api.ts';
import { scalesFor } from './contrast.ts';
import { type Problem, truthSeries } from './dataset.ts';
import { type Contents, FramePreview } from './frame-preview.ts';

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
  recipeFor(method: Method, problem: Problem): Promise<{ recipe: Recipe; network?: NetworkStatus }>;
}

/** What a panel shows, as `values − reference`, and what of it is scored against the truth. */
interface Panel extends Pick<PanelResult<never>, 'milliseconds' | 'network' | 'problem'> {
  values?: Contents;
  reference?: Contents;
  scored?: Contents;
}

/** Turns a request into the panels of the Compare workspace. One call at a time. */
export class Comparison<Picture> {
  private readonly preview: FramePreview;
  private onScreen = new Map<PanelId, Shown>();

  constructor(
    private readonly gpu: Gpu,
    private readonly paint: Painter<Picture>,
  ) {
    this.preview = new FramePreview(gpu);
  }

  async render(
    job: Job,
    { source, truth, problem, unusable, recipeFor }: Subject,
    request: RenderRequest,
  ): Promise<Omit<Rendered<Picture>, 'indexed'>> {
    const { preview, gpu } = this;
    const { settings, camera, colours } = request;
    const stack = source.info;
    const frame = clamp(request.frame, 0, stack.frames - 1);
    const mode = request.mode === 'error' && !truth ? 'result' : request.mode;
    const grid = problem
      ? gridFor(stack, 1, kernelOf(problem.calibration.scene.psf))
      : { ...stack, frames: 1, margin: 0 };
    this.onScreen = new Map();

    const samples = await preview.samples('stack', source, settings, frame);
    const observed = problem && (await preview.loaded(job, 'observed', grid, source, samples, problem.background));
    const truthSamples =
      truth && (await preview.samples('truth', truth.source, truthSeries(truth.source.info, settings), frame));
    const known = truth && truthSamples && (await preview.loaded(job, 'truth', grid, truth.source, truthSamples));
    const scales = scalesFor(problem, samples, request.contrast);

    const compute = async (id: PanelId): Promise<Panel> => {
      if (id === 'blurred')
        return { values: await preview.loaded(job, 'blurred', grid, source, samples), scored: observed };
      if (!problem || !observed) return { problem: unusable };
      if (id === 'truth') return { values: known };
      const { recipe, network } = await recipeFor(id, problem);
      const estimate = await preview.restored(job, grid, observed, recipe);
      const about = { scored: estimate, milliseconds: estimate.milliseconds, network };
      if (mode !== 'residual') return { ...about, values: estimate, reference: mode === 'error' ? known : undefined };
      return { ...about, values: observed, reference: await preview.reblurred(job, grid, id, estimate, recipe.psf) };
    };
    const computed = new Map<PanelId, Panel>();
    for (const id of request.panels) computed.set(id, await compute(id).catch(asProblem));

    const panels = await Arena.during(gpu, (arena) =>
      Promise.all(
        [...computed].map(async ([id, { values, reference, scored, ...about }]): Promise<PanelResult<Picture>> => {
          const scale = scaleOf(id, mode);
          if (!values) return { id, scale, picture: null, histogram: [], ...about };
          const { range, domain } = scales[scale];
          const shown = { grid, values: values.buffer, reference: reference?.buffer };
          this.onScreen.set(id, shown);
          const signed = isSigned(scale);
          const picture = this.paint(arena, shown, { camera, range, signed }, signed ? colours.signed : colours.plain);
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
    const calibration = problem?.calibration ?? null;
    return {
      stack,
      truthName: truth?.source.info.name ?? null,
      peak: truth?.peak ?? null,
      calibration,
      frame,
      mode,
      panels,
      scales,
    };
  }

  async probe(points: Point[]): Promise<Partial<Record<PanelId, Float32Array>>> {
    if (points.length === 0) return {};
    const readings = [...this.onScreen].map(async ([id, shown]) => [id, await probe(this.gpu, shown, points)]);
    return Object.fromEntries(await Promise.all(readings));
  }

  clear(): void {
    this.onScreen.clear();
    this.preview.clear();
  }
}

/** A method that cannot take these settings says so in its panel, and the others go on. */
function asProblem(error: unknown): Panel {
  if (error instanceof InputError) return { problem: error.message };
  throw error;
}
