import { crop } from '../../calibrate/sample.ts';
import { isBlank } from '../../calibrate/usable-frames.ts';
import type { Plane } from '../../core/stack.ts';
import { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import type { Spot } from '../../localize/spot-model.ts';
import { addSpots } from '../../simulate/camera.ts';
import type { SpikesProblem } from '../problem.ts';
import { wholeOf, within } from '../tiles.ts';
import type { MovieCalibration } from './calibrate-movie.ts';
import type { Localizer } from './localizer.ts';
import { createWindowLocalizer, tilesFor } from './window-localizer.ts';

/** The planes are of the whole frame, in counts. `model` is the spots on their background. */
export interface FrameFit {
  spots: Spot[];
  observed: Plane;
  model: Plane;
  residual: Plane;
}

/** The same spots as a run over the whole field finds in this frame. */
export function previewFrame(
  job: Job,
  problem: SpikesProblem,
  calibration: MovieCalibration,
  localizer: Localizer,
  frame: number,
): Promise<FrameFit> {
  return Arena.during(job.gpu, async (arena) => {
    const { source, settings } = problem;
    const { width, height } = source.info;
    const samples = await source.read(settings, frame, 1);
    const tiles = tilesFor(problem, wholeOf(source.info));
    const plan = { size: tiles[0].region, frames: 1 };
    const { fitter, localize } = createWindowLocalizer(arena, problem, calibration, localizer, plan);
    const [observed, model] = [0, 1].map(() => new Float32Array(samples));
    const fits: { spots: Spot[]; bad: Spot[] }[] = [];
    for (const tile of isBlank(samples) ? [] : tiles) {
      const { region, kept } = tile;
      fits.push(await localize(job, samples, tile));
      const { values } = crop({ width: region.width, values: (await fitter.frames()).expected }, within(kept, region));
      for (let y = 0; y < kept.height; y++)
        model.set(values.subarray(y * kept.width, (y + 1) * kept.width), (kept.top + y) * width + kept.left);
    }
    const plane = (values: Float32Array): Plane => ({ width, height, values });
    // The fitter's own model still holds the fits that give no row.
    for (const { x, y, brightness, width: sigma } of fits.flatMap(({ bad }) => bad))
      if (sigma < width + height)
        addSpots(plane(model), [{ x, y, brightness: -brightness }], { kind: 'gaussian', sigma });
    return {
      spots: fits.flatMap(({ spots }) => spots).map((spot) => ({ ...spot, frame })),
      observed: plane(observed),
      model: plane(model),
      residual: plane(observed.map((value, i) => value - model[i])),
    };
  });
}
