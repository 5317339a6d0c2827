import { InputError } from '../../core/errors.ts';
import { kernelOf, kernelRadius } from '../../core/psf.ts';
import type { Region, Samples, StackInfo } from '../../core/stack.ts';
import type { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import type { Fitter } from '../../localize/fitter.ts';
import { IDEAL_SHAPE, type Spot, type SpotModel } from '../../localize/spot-model.ts';
import type { SpikesProblem } from '../problem.ts';
import { type Tile, tilesOf, widened } from '../tiles.ts';
import type { MovieCalibration } from './calibrate-movie.ts';
import type { Localizer } from './localizer.ts';
import { createRig } from './rig.ts';

/** Localizes one tile of a batch of frames at a time. */
export interface WindowLocalizer {
  fitter: Fitter;
  /** The spots in the tile's kept part, placed in the whole frame, and the fits there that are of no use. */
  localize(job: Job, samples: Samples, tile: Tile): Promise<{ spots: Spot[]; bad: Spot[] }>;
}

const SECOND_LOOKS = 2;
/** Single-emitter fitting drops a spot that is this many times wider or narrower than the movie's spots may be. */
const WIDTH_TOLERANCE = 1.1;
/** The fitter's largest buffer is then within what every device can bind. */
const TILE_SIDE = 1024;

/** Tiles of one size whose kept parts make up the region. They reach beyond it, for the light of its neighbours. */
export function tilesFor({ source, calibration }: SpikesProblem, region: Region): Tile[] {
  checkRegion(source.info, region);
  const kernel = kernelOf(calibration.scene.psf);
  const window = widened(region, 2 * kernelRadius(kernel), source.info);
  const placed = (part: Region): Region => ({ ...part, left: part.left + window.left, top: part.top + window.top });
  return tilesOf(window, kernel, TILE_SIDE)
    .flat()
    .map((tile) => ({ region: placed(tile.region), kept: overlap(placed(tile.kept), region) }));
}

export function createWindowLocalizer(
  arena: Arena,
  problem: SpikesProblem,
  { model, correction }: MovieCalibration,
  localizer: Localizer,
  { size, frames }: { size: { width: number; height: number }; frames: number },
): WindowLocalizer {
  const joint = localizer !== 'gaussian';
  const finder = joint ? localizer.finder : undefined;
  const { fitter, load } = createRig(arena, problem, { size, frames, joint, correction, finder });
  fitter.setModel(joint ? model : withoutBeliefs(model));
  const isSound = ({ x, y, brightness, width, variances }: Spot): boolean =>
    Number.isFinite(x + y + brightness + width + variances.place) &&
    (joint ||
      Math.abs(Math.log(width) - model.width.mean) <
        Math.log(WIDTH_TOLERANCE) + 2 * Math.hypot(model.width.deviation, Math.sqrt(variances.width)));
  return {
    fitter,
    async localize(job, samples, { region, kept }) {
      await load(job, samples, region);
      for (let look = 0; joint && localizer.refine && look < SECOND_LOOKS; look++) {
        await fitter.settle(job, 'roughly');
        await fitter.lookAgain(job);
      }
      if (!joint || localizer.refine) await fitter.settle(job);
      const loaded = samples.length / correction.length;
      const all = await fitter.spots(job);
      for (const spot of all) [spot.x, spot.y] = [spot.x + region.left, spot.y + region.top];
      const own = all.filter((spot) => spot.frame < loaded && !isOutside(spot, kept));
      return { spots: own.filter(isSound), bad: own.filter((spot) => !isSound(spot)) };
    },
  };
}

function isOutside({ x, y }: Spot, { left, top, width, height }: Region): boolean {
  return x + 0.5 < left || y + 0.5 < top || x + 0.5 >= left + width || y + 0.5 >= top + height;
}

function overlap(a: Region, b: Region): Region {
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const width = Math.min(a.left + a.width, b.left + b.width) - left;
  return { left, top, width, height: Math.min(a.top + a.height, b.top + b.height) - top };
}

function checkRegion({ name, width, height }: StackInfo, region: Region): void {
  const [right, bottom] = [region.left + region.width, region.top + region.height];
  if (right <= width && bottom <= height) return;
  throw new InputError(`${name}: the region reaches to ${right}, ${bottom}, and the frames are ${width} × ${height}.`);
}

/** A round Gaussian, under priors so broad that the fit is one of maximum likelihood. */
function withoutBeliefs(model: SpotModel): SpotModel {
  const vague = { ...model.brightness[0], share: 0.5, deviation: 5 };
  return { ...model, width: { ...model.width, deviation: 0.5 }, ...IDEAL_SHAPE, brightness: [vague, vague] };
}
