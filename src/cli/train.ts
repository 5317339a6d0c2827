import { Argument, type Command } from 'commander';
import { InputError } from '../core/errors.ts';
import { LEARNED_METHODS, type LearnedMethod, MAX_LEARNED_LAYERS } from '../core/model.ts';
import type { FramePairs, Scene } from '../core/scene.ts';
import type { Settings } from '../core/settings.ts';
import { Dataset } from '../engine/dataset.ts';
import { readPairs } from '../engine/pairs.ts';
import { requestFor } from '../engine/training.ts';
import { encodeModel } from '../formats/model-file.ts';
import { checkOutput, writeWhole } from './files.ts';
import { trainInView, withJob } from './jobs.ts';
import {
  addSceneOptions,
  addSelectionOptions,
  countArgument,
  frameRange,
  openInput,
  positiveArgument,
  type SceneOptions,
  type SelectionOptions,
  settingsFrom,
} from './options.ts';
import { say, sayCalibration } from './report.ts';

interface Options extends SceneOptions, SelectionOptions {
  output: string;
  input?: string[];
  truth?: string[];
  layers?: number;
  steps?: number;
  brightness?: number;
  density?: number;
}

/** With no stack to learn them from: a moderately dense movie of molecules. */
const GENERIC = { brightnessInSigmas: 150, density: 0.01, spread: 0.6 };

const EXAMPLES = `
Examples:
  resolvent train bd2n2 -o m.safetensors --input blurred.tif --truth clean.tif   on your pairs
  resolvent train drnn -o m.safetensors --input movie.tif                        on frames simulated to match
  resolvent train bd2n2 -o m.safetensors --psf gaussian:1.3 --noise 12           for molecules in general`;

export function addTrain(program: Command): void {
  const command = program
    .command('train')
    .description('train a network and save it as safetensors')
    .addArgument(new Argument('<network>').choices(LEARNED_METHODS))
    .requiredOption('-o, --output <MODEL.safetensors>', 'where to write')
    .option('--input <BLURRED.tif...>', 'blurred frames')
    .option('--truth <CLEAN.tif...>', 'the sources behind them: same size and units, no background')
    .option('--layers <N>', 'layers of BD²N²', countArgument(1, MAX_LEARNED_LAYERS))
    .option('--steps <N>', 'steps of the optimizer', countArgument(1, 10_000_000))
    .option('--brightness <SUM>', "the simulated sources' typical summed signal", positiveArgument)
    .option('--density <PER_PIXEL>', 'the simulated sources to a pixel', positiveArgument)
    .addHelpText('after', EXAMPLES);
  addSelectionOptions(addSceneOptions(command)).action(async (method: LearnedMethod, options: Options) => {
    if (method === 'drnn' && options.layers) throw new InputError('--layers is for bd2n2.');
    if (options.density && options.density > 1)
      throw new InputError(`--density ${options.density}: expected at most 1 source a pixel.`);
    const chosen = await settingsFrom(options);
    const settings = { ...chosen, layers: options.layers ?? chosen.layers };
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
  });
}

async function fromStack(
  method: LearnedMethod,
  settings: Settings,
  paths: string[],
  options: Options,
): Promise<{ scene: Scene; pairs?: FramePairs }> {
  const source = await openInput(paths);
  const problem = await new Dataset(source).problem(settings);
  const pairs =
    options.truth &&
    (await readPairs(problem, await openInput(options.truth), frameRange(source.info, options), method));
  sayCalibration(problem.calibration, false);
  return { scene: problem.calibration.scene, pairs };
}

function fromOptions({ psf, noise }: Settings, options: Options): { scene: Scene; pairs?: undefined } {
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
