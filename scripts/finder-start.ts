// Trains the network from which localization's BD²N² starts, on simulated frames of a typical dense movie.
import { writeFileSync } from 'node:fs';
import { withJob } from '../src/cli/jobs.ts';
import { PARAMETERS_PER_LAYER } from '../src/core/model.ts';
import { significant } from '../src/core/statistics.ts';
import { softLayers } from '../src/localize/finder.ts';
import { IDEAL_SHAPE, type SpotModel } from '../src/localize/spot-model.ts';
import { trainedParameters } from '../src/localize/train-finder.ts';
import { parametersLike } from '../src/methods/unrolled/layers.ts';

const LAYERS = 20;
const photons = { share: 0.5, mean: Math.log(1500), deviation: 0.4 };
const TYPICAL: SpotModel = {
  noise: { sigma: 9, gain: 1 },
  level: 81,
  saturation: null,
  width: { mean: Math.log(1.2), deviation: 0.05 },
  ...IDEAL_SHAPE,
  brightness: [photons, photons],
  density: 0.04,
};

const start = parametersLike(softLayers(0.004, LAYERS), 6);
const training = { start, steps: 120, frames: 6, leastDamping: 0.02, seed: 0 };
const parameters = Array.from(await withJob((job) => trainedParameters(job, TYPICAL, training)), (value) =>
  significant(value, 5),
);
const layers = Array.from({ length: LAYERS }, (_, l) =>
  parameters.slice(l * PARAMETERS_PER_LAYER, (l + 1) * PARAMETERS_PER_LAYER),
);
writeFileSync(
  'src/localize/finder-start.json',
  `[\n${layers.map((layer) => `  [${layer.join(', ')}]`).join(',\n')}\n]\n`,
);
