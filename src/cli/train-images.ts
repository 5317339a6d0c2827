// `resolvent train` for continuous images: on sharp pictures, which are blurred as it goes.
import { InputError } from '../core/errors.ts';
import type { Checkpoint, LearnedMethod, Model } from '../core/model.ts';
import { describePsf } from '../core/psf.ts';
import { METHOD_NAMES, type Settings } from '../core/settings.ts';
import type { Plane } from '../core/stack.ts';
import { psnr, significant } from '../core/statistics.ts';
import { samePsf } from '../engine/model-fit.ts';
import { BUNDLED_PICTURES, readPictures } from '../engine/pictures.ts';
import { encodeModel } from '../formats/model-file.ts';
import { Arena } from '../gpu/arena.ts';
import type { Job } from '../gpu/job.ts';
import { resumeDrnn, tuneDrnn } from '../methods/drnn/train-on-pictures.ts';
import { tuneBd2n2 } from '../methods/unrolled/train-on-pictures.ts';
import { openAsset } from './assets.ts';
import { checkOutput, openFiles, writeWhole } from './files.ts';
import { withJob } from './jobs.ts';
import { say, sayNotices, withProgress } from './report.ts';
import { checkpointPath, loadCheckpoint, removeCheckpoint, saveCheckpoint } from './train-checkpoint.ts';
import { refuseOptions, type TrainOptions } from './train-options.ts';
import { prepareStart, suited, targetFor } from './train-start.ts';

export async function trainForImages(method: LearnedMethod, settings: Settings, options: TrainOptions): Promise<void> {
  const { output } = options;
  refuseOptions(options, ['truth'], 'is for spikes. For images, give the sharp pictures as --images, with the --psf');
  refuseOptions(options, ['brightness', 'density', 'background'], 'is for spikes');
  if (method === 'bd2n2')
    refuseOptions(
      options,
      ['start', 'optimizer', 'minutes', 'batch', 'rate', 'patch', 'block', 'hidden'],
      'is for drnn',
    );

  const files = await (options.images ? openFiles(options.images) : Promise.all(BUNDLED_PICTURES.map(openAsset)));
  const { pictures, white, notices } = await readPictures(files);
  sayNotices(notices);
  const checkpoint = options.resume ? await checkpointFor(method, settings, options, white) : undefined;
  const startOn = checkpoint ? async () => checkpoint.model : await prepareStart(method, settings, options, white);
  await checkOutput(output);
  await checkOutput(checkpointPath(output));

  const model = await withJob(async (job) => {
    const start = await startOn(job);
    say(`Pictures    ${pictures.length}${options.images ? '' : ', bundled'}`);
    say(`PSF         ${describePsf(start.psf)}`);
    say(`Noise       σ ${start.noise.sigma}, where white is ${significant(start.scale, 5)}`);
    return Arena.during(job.gpu, (arena) =>
      followed(start, modelsFrom(job, arena, start, checkpoint, pictures, { ...options, seed: settings.seed })),
    );
  });
  await writeWhole(output, [encodeModel(model)]);
  await removeCheckpoint(output);
  const { steps, batch, optimizer } = model.training;
  const size = batch ? ` of ${batch} patches` : '';
  say(`Trained     ${METHOD_NAMES[method]}: ${steps} steps${size} (${optimizer}), to ${score(model)}`);
}

async function checkpointFor(
  method: LearnedMethod,
  settings: Settings,
  options: TrainOptions,
  white: number,
): Promise<Checkpoint> {
  const path = checkpointPath(options.output);
  const checkpoint = await loadCheckpoint(options.output);
  const model = suited(method, path, checkpoint.model);
  const { psf, noise, scale } = await targetFor(method, settings, options, white, model);
  if (!samePsf(psf, model.psf) || noise.sigma / scale !== model.noise.sigma / model.scale)
    throw new InputError(`${path}: it is for another PSF or noise level. To tune it to these, give it as --from`);
  if (options.optimizer && options.optimizer !== model.training.optimizer)
    throw new InputError(`${path}: it was trained by ${model.training.optimizer}. To change, give it as --from`);
  return checkpoint;
}

async function* modelsFrom(
  job: Job,
  arena: Arena,
  start: Model,
  checkpoint: Checkpoint | undefined,
  pictures: Plane[],
  options: TrainOptions & { seed: number },
): AsyncGenerator<Model> {
  const save = (saved: Checkpoint): Promise<void> => saveCheckpoint(options.output, saved);
  if (start.method === 'drnn') {
    const onStart = (model: Model): void => say(`Start       step ${model.training.steps}, ${score(model)}`);
    const tuning = { ...options, save, onStart };
    yield* checkpoint
      ? resumeDrnn(job, arena, { ...checkpoint, model: start }, pictures, tuning)
      : tuneDrnn(job, arena, start, pictures, tuning);
    return;
  }
  const { seed, plannedSteps } = start.training;
  const tuning = checkpoint ? { seed, steps: options.steps ?? plannedSteps } : options;
  for await (const model of tuneBd2n2(job, arena, start, pictures, tuning)) {
    await save({ model, state: [] });
    yield model;
  }
}

/** The last of the models. A terminal gets a bar, and a log gets a line for each. */
function followed(start: Model, models: AsyncIterable<Model>): Promise<Model> {
  return withProgress(`Training ${METHOD_NAMES[start.method]}`, async (update) => {
    let model = start;
    update(0, 100);
    for await (model of models) {
      const { steps, plannedSteps } = model.training;
      update(Math.floor((100 * steps) / plannedSteps), 100);
      if (!process.stderr.isTTY) say(`Step        ${steps} of ${plannedSteps}, ${score(model)}`);
    }
    return model;
  });
}

function score({ training, scale }: Model): string {
  return `${psnr(training.loss ?? Number.NaN, scale).toFixed(2)} dB on held-out pixels`;
}
