// `resolvent train` for point sources: on the user's pairs, or on simulated frames.
import { InputError } from '../core/errors.ts';
import type { LearnedMethod } from '../core/model.ts';
import type { FramePairs, Scene } from '../core/scene.ts';
import type { Settings } from '../core/settings.ts';
import { Dataset } from '../engine/dataset.ts';
import { readPairs } from '../engine/pairs.ts';
import { requestFor } from '../engine/training.ts';
import { encodeModel } from '../formats/model-file.ts';
import { checkOutput, writeWhole } from './files.ts';
import { trainInView, withJob } from './jobs.ts';
import { frameRange, openInput } from './options.ts';
import { say, sayCalibration } from './report.ts';
import { refuseOptions, type TrainOptions } from './train-options.ts';

/** With no stack to learn them from: a moderately dense movie of molecules. */
const GENERIC = { brightnessInSigmas: 150, density: 0.01, spread: 0.6 };

export async function trainForSpikes(method: LearnedMethod, settings: Settings, options: TrainOptions): Promise<void> {
  refuseOptions(
    options,
    ['images', 'from', 'resume', 'start', 'optimizer', 'minutes', 'batch', 'rate', 'patch', 'block', 'hidden'],
    'is for training on pictures: give --images DIR, or --scene image for the bundled ones',
  );
  if (options.density && options.density > 1)
    throw new InputError(`--density ${options.density}: expected at most 1 source a pixel.`);
  const { scene, pairs } = options.input
    ? await fromStack(method, settings, options.input, options)
    : fromOptions(settings, options);
  const { brightness = scene.sources.brightness, density = scene.sources.density } = options;
  if (!pairs) say(`Sources     brightness ${brightness}, ${density} a pixel`);
  await checkOutput(options.output);

  const calibration = { scene: { ...scene, sources: { ...scene.sources, brightness, density } } };
  const model = await withJob((job) =>
    trainInView(job, requestFor(method, { calibration, settings }), { pairs, steps: options.steps }),
  );
  await writeWhole(options.output, [encodeModel(model)]);
}

async function fromStack(
  method: LearnedMethod,
  settings: Settings,
  paths: string[],
  options: TrainOptions,
): Promise<{ scene: Scene; pairs?: FramePairs }> {
  const source = await openInput(paths);
  const problem = await new Dataset(source).problem(options.truth ? { ...settings, scene: 'spikes' } : settings);
  if (problem.kind === 'image')
    throw new InputError(
      `${source.info.name}: it looks like a continuous image. Say --scene image, or --scene spikes.`,
    );
  const pairs =
    options.truth &&
    (await readPairs(problem, await openInput(options.truth), frameRange(source.info, options), method));
  sayCalibration(problem.calibration);
  return { scene: problem.calibration.scene, pairs };
}

function fromOptions({ psf, noise }: Settings, options: TrainOptions): { scene: Scene; pairs?: undefined } {
  if (options.truth) throw new InputError('--truth needs --input, the blurred frames that go with it.');
  if (!psf) throw new InputError('Give --input, or --psf to train on simulated frames alone.');
  // A model is rescaled to the noise of the stack that it is used on.
  const sigma = noise ?? 1;
  const { brightnessInSigmas, density, spread } = GENERIC;
  return {
    scene: {
      psf,
      noise: { sigma, gain: 0 },
      sources: { brightness: brightnessInSigmas * sigma, density, spread, onGrid: false },
    },
  };
}
