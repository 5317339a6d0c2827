import { type Command, Option } from 'commander';
import { InputError } from '../core/errors.ts';
import { countLayers, MAX_LEARNED_LAYERS, type Model } from '../core/model.ts';
import { describePsf } from '../core/psf.ts';
import { nonNegative } from '../core/schemas.ts';
import {
  isLearned,
  MAX_ITERATIONS,
  METHOD_NAMES,
  METHODS,
  type Method,
  type Settings,
  type Tuning,
} from '../core/settings.ts';
import { adapted, readShippedModel } from '../engine/any-psf.ts';
import { checkSize, Dataset } from '../engine/dataset.ts';
import { fittedTo, samePsf } from '../engine/model-fit.ts';
import { type Problem, targetOf, tunedRecipe } from '../engine/problem.ts';
import type { StackTask } from '../engine/restore-stack.ts';
import { requestFor } from '../engine/training.ts';
import { readModelFile } from '../formats/model-file.ts';
import type { Job } from '../gpu/job.ts';
import type { Recipe } from '../methods/restorer.ts';
import { openAsset } from './assets.ts';
import { openFile } from './files.ts';
import { trainInView, withJob } from './jobs.ts';
import {
  addSceneOptions,
  addSelectionOptions,
  chosenSeries,
  countArgument,
  frameRange,
  numberArgument,
  openInput,
  positiveArgument,
  type SceneOptions,
  type SelectionOptions,
  settingsFrom,
} from './options.ts';
import { say, sayCalibration, sayNotices } from './report.ts';
import { checkRestoredOutput, OUTPUT_OPTION, writeRestored } from './restored-output.ts';

interface Options extends SceneOptions, SelectionOptions {
  output: string;
  method?: Method;
  layers?: number;
  lambda?: number;
  balance?: number;
  linearLight?: boolean;
  model?: string;
}

type Knob = keyof Tuning | 'layers';

/** The setting that each option stands for, by method. */
const KNOBS: Record<Method, Partial<Record<'layers' | 'lambda' | 'balance', Knob>>> = {
  ista: { lambda: 'lambda', layers: 'iterations' },
  fista: { lambda: 'lambda', layers: 'iterations' },
  bd2n2: { layers: 'layers' },
  drnn: {},
  wiener: { balance: 'balance' },
  'richardson-lucy': { layers: 'richardsonLucyIterations' },
};

const EXAMPLES = `
Examples:
  resolvent deconvolve movie.tif -o sources.tif --method fista
  resolvent deconvolve shaken.jpg -o sharp.png --method drnn --psf motion:15:30
  resolvent deconvolve cells.tif -o sharp.tif --method bd2n2 --scene image --psf airy:1.4:520:65`;

export function addDeconvolve(program: Command): void {
  const command = program
    .command('deconvolve')
    .description('restore point sources or a continuous image; what is not given is estimated')
    .argument('<files...>', 'TIFF, PNG or JPEG files or a folder, as one stack')
    .requiredOption(...OUTPUT_OPTION)
    .addOption(new Option('--method <name>', 'needed unless --model is given').choices(METHODS))
    .option(
      '--layers <N>',
      'iterations of ISTA, FISTA or Richardson-Lucy, or layers of BD²N²',
      countArgument(1, MAX_ITERATIONS),
    )
    .option(
      '--lambda <VALUE>',
      "the weight of ISTA's and FISTA's ℓ1 prior",
      numberArgument(nonNegative, 'a number from 0 on'),
    )
    .option('--balance <VALUE>', "the weight of Wiener's prior", positiveArgument)
    .option('--linear-light', 'for a photograph: deblur the light that its sRGB values encode')
    .option('--model <FILE>', 'a trained network, in place of the automatic one')
    .addHelpText('after', EXAMPLES);
  addSelectionOptions(addSceneOptions(command)).action(deconvolve);
}

async function deconvolve(paths: string[], options: Options): Promise<void> {
  const source = await openInput(paths);
  const stack = source.info;
  checkSize(stack);
  const range = frameRange(stack, options);
  const model = options.model === undefined ? undefined : await readModelFile(await openFile(options.model));
  const method = options.method ?? model?.method;
  if (!method) throw new InputError(`Choose a --method: ${METHODS.join(', ')}.`);
  const chosen = methodSettings(await settingsFrom(options), method, options);
  const settings = model ? withModel(chosen, model, method, options) : chosen;

  const dataset = new Dataset(source);
  const first = await dataset.problem(settings);
  checkSuitsScene(first, options);
  const problems: Problem[] = [];
  // One file is one kind of scene.
  for (const each of chosenSeries(stack, settings, options, first.channels))
    problems.push(each.channel === settings.channel ? first : await dataset.problem({ ...each, scene: first.kind }));
  await checkRestoredOutput(options.output, problems, range);
  if (stack.depth > 1) sayNotices(['The planes of this z-stack are restored one by one, in 2D.']);

  await withJob(async (job) => {
    const tasks: StackTask[] = [];
    for (const problem of problems) {
      const sibling = tasks.find((task) => task.problem.survey === problem.survey);
      if (!sibling && stack.channels > problem.channels.length) say(`Channel ${problem.settings.channel + 1}`);
      if (!sibling)
        sayCalibration(
          problem.calibration,
          Object.values(KNOBS[method]).filter((knob) => knob !== 'layers'),
        );
      tasks.push({ problem, recipe: sibling?.recipe ?? (await recipeFor(job, method, problem, model)) });
    }
    await writeRestored(job, options.output, METHOD_NAMES[method], tasks, range);
  });
}

/** An option that the method would ignore is refused, so that nobody believes it had an effect. */
function methodSettings(saved: Settings, method: Method, options: Options): Settings {
  const settings = { ...saved, linearLight: options.linearLight ?? saved.linearLight };
  for (const option of ['layers', 'lambda', 'balance'] as const) {
    const [value, knob] = [options[option], KNOBS[method][option]];
    if (value === undefined) continue;
    if (!knob)
      throw new InputError(
        `--${option} is for ${METHODS.filter((other) => KNOBS[other][option]).join(', ')}; not for ${method}.`,
      );
    settings[knob] = value;
  }
  if (settings.layers > MAX_LEARNED_LAYERS)
    throw new InputError(`--layers ${settings.layers}: BD²N² takes up to ${MAX_LEARNED_LAYERS}.`);
  return settings;
}

function checkSuitsScene({ source, kind, calibration }: Problem, { background, linearLight }: Options): void {
  const refuse = (cause: string): never => {
    const other = kind === 'image' ? 'spikes' : 'image';
    const what = kind === 'image' ? 'a continuous image' : 'point sources';
    throw new InputError(
      `${source.info.name}: it shows ${what} (${calibration.origins.scene}), ${cause}, or --scene ${other}.`,
    );
  };
  if (!calibration.scene.psf) refuse('whose PSF cannot be estimated; give --psf');
  if (kind === 'image' && background !== undefined) refuse('whose background is kept; leave out --background');
  if (kind === 'spikes' && linearLight) refuse('which are taken to be linear already; leave out --linear-light');
}

/** A model knows its kind of scene, and stands in for an image's PSF. */
function withModel(settings: Settings, model: Model, method: Method, options: Options): Settings {
  const refuse = (cause: string): never => {
    throw new InputError(`${options.model}: ${cause}.`);
  };
  const { psf, scene } = settings;
  if (model.method !== method) refuse(`it is a ${METHOD_NAMES[model.method]} model, and the method is ${method}`);
  if (scene && scene !== model.scene) refuse(`it is for --scene ${model.scene}, not ${scene}`);
  if (psf && options.psf && !samePsf(psf, model.psf))
    refuse(`it was trained for another PSF (${describePsf(model.psf)}) than --psf gives`);
  const layers = model.method === 'bd2n2' ? countLayers(model) : undefined;
  if (options.layers && options.layers !== layers) refuse(`it has ${layers} layers, not ${options.layers}`);
  return { ...settings, scene: model.scene, psf: psf ?? (model.scene === 'image' ? model.psf : null) };
}

async function recipeFor(job: Job, method: Method, problem: Problem, file: Model | undefined): Promise<Recipe> {
  if (!isLearned(method)) return tunedRecipe(method, problem);
  if (file) {
    const { model, mismatch } = fittedTo(file, problem);
    say(`Model       ${METHOD_NAMES[method]}, with its own PSF: ${describePsf(model.psf)}`);
    if (mismatch) say(`Warning: the model does not match this stack. ${mismatch}`);
    return model;
  }
  if (problem.kind === 'spikes') return trainInView(job, requestFor(method, problem));
  const model = await adapted(
    job,
    await readShippedModel(method, openAsset),
    targetOf(problem),
    problem.settings.layers,
  );
  say(`Model       ${METHOD_NAMES[method]} for any PSF, adapted to this one`);
  return model;
}
