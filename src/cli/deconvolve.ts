import { type Command, Option } from 'commander';
import { InputError } from '../core/errors.ts';
import { countLayers, MAX_LEARNED_LAYERS, type Model } from '../core/model.ts';
import { describePsf } from '../core/psf.ts';
import {
  isProximal,
  MAX_ITERATIONS,
  METHOD_NAMES,
  METHODS,
  type Method,
  type Settings,
} from '../core/settings.ts';
import { nonNegative } from '../core/schemas.ts';
import { checkFitsGpu, checkSeries, Dataset, type Problem, proximalRecipe } from '../engine/dataset.ts';
import { restoredTiff } from '../engine/export.ts';
import { mismatchOf, samePsf, scaledTo } from '../engine/model-fit.ts';
import { requestFor } from '../engine/training.ts';
import { readModelFile } from '../formats/model-file.ts';
import type { Job } from '../gpu/job.ts';
import type { Recipe } from '../methods/restorer.ts';
import { checkOutput, openFile, writeWhole } from './files.ts';
import { trainInView, withJob } from './jobs.ts';
import {
  addSceneOptions,
  addSelectionOptions,
  chosenSeries,
  countArgument,
  frameRange,
  numberArgument,
  openInput,
  type SceneOptions,
  type SelectionOptions,
  settingsFrom,
} from './options.ts';
import { say, sayCalibration, sayNotices, withProgress } from './report.ts';

interface Options extends SceneOptions, SelectionOptions {
  output: string;
  method?: Method;
  layers?: number;
  lambda?: number;
  model?: string;
}

export function addDeconvolve(program: Command): void {
  const command = program
    .command('deconvolve')
    .description('restore the point sources in a stack; what is not given is estimated')
    .argument('<files...>', 'TIFF files or a folder, as one stack')
    .requiredOption('-o, --output <OUT.tif>', 'where to write')
    .addOption(new Option('--method <name>', 'needed unless --model is given').choices(METHODS))
    .option('--layers <N>', 'iterations of ISTA or FISTA, or layers of BD²N²', countArgument(1, MAX_ITERATIONS))
    .option(
      '--lambda <VALUE>',
      "the weight of ISTA's and FISTA's ℓ1 prior",
      numberArgument(nonNegative, 'a number from 0 on'),
    )
    .option('--model <FILE>', 'a trained network, in place of training one')
    .addHelpText(
      'after',
      '\nExample:\n  resolvent deconvolve movie.tif -o sources.tif --method fista --psf gaussian:1.3',
    );
  addSelectionOptions(addSceneOptions(command)).action(deconvolve);
}

async function deconvolve(paths: string[], options: Options): Promise<void> {
  const source = await openInput(paths);
  const stack = source.info;
  const range = frameRange(stack, options);
  const model = options.model === undefined ? undefined : await readModelFile(await openFile(options.model));
  const method = options.method ?? model?.method;
  if (!method) throw new InputError(`Choose a --method: ${METHODS.join(', ')}.`);
  const settings = methodSettings(await settingsFrom(options), method, options);
  if (model) checkModel(model, method, settings, options);
  await checkOutput(options.output);
  if (stack.depth > 1) sayNotices(['The planes of this z-stack are restored one by one, in 2D.']);

  const series = chosenSeries(stack, settings, options);
  for (const each of series) checkSeries(stack, each);

  await withJob(async (job) => {
    checkFitsGpu(stack, job.gpu);
    const dataset = new Dataset(source);
    const tasks: { problem: Problem; recipe: Recipe }[] = [];
    for (const each of series) {
      const problem = await dataset.problem(each);
      if (stack.channels > 1) say(`Channel ${each.channel + 1}`);
      sayCalibration(problem.calibration, isProximal(method));
      tasks.push({ problem, recipe: await recipeFor(job, method, problem, model) });
    }
    await withProgress(METHOD_NAMES[method], (update) =>
      writeWhole(
        options.output,
        restoredTiff(job, tasks, range, (done) => update(done, range.count)),
      ),
    );
  });
}

/** An option that the method would ignore is refused, so that nobody believes it had an effect. */
function methodSettings(settings: Settings, method: Method, { layers, lambda }: Options): Settings {
  if (isProximal(method)) {
    return { ...settings, iterations: layers ?? settings.iterations, lambda: lambda ?? settings.lambda };
  }
  if (lambda !== undefined)
    throw new InputError(`--lambda is for ista and fista; ${METHOD_NAMES[method]} learns its own prior.`);
  if (layers === undefined) return settings;
  if (method === 'drnn') throw new InputError('--layers is for ista, fista and bd2n2.');
  if (layers > MAX_LEARNED_LAYERS) throw new InputError(`--layers ${layers}: BD²N² takes up to ${MAX_LEARNED_LAYERS}.`);
  return { ...settings, layers };
}

function checkModel(model: Model, method: Method, { psf }: Settings, options: Options): void {
  const refuse = (cause: string): never => {
    throw new InputError(`${options.model}: ${cause}.`);
  };
  if (model.method !== method) refuse(`it is a ${METHOD_NAMES[model.method]} model, and the method is ${method}`);
  if (psf && options.psf && !samePsf(psf, model.psf))
    refuse(`it was trained for another PSF (${describePsf(model.psf)}) than --psf gives`);
  const layers = model.method === 'bd2n2' ? countLayers(model) : undefined;
  if (options.layers && options.layers !== layers) refuse(`it has ${layers} layers, not ${options.layers}`);
}

async function recipeFor(job: Job, method: Method, problem: Problem, model: Model | undefined): Promise<Recipe> {
  if (isProximal(method)) return proximalRecipe(method, problem);
  if (!model) return trainInView(job, requestFor(method, problem));
  const { scene } = problem.calibration;
  const mismatch = mismatchOf(model, scene);
  say(`Model       ${METHOD_NAMES[method]}, with its own PSF: ${describePsf(model.psf)}`);
  if (mismatch) say(`Warning: the model does not match this stack. ${mismatch}`);
  return scaledTo(model, scene);
}
