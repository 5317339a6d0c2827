import { Argument, type Command } from 'commander';
import { LEARNED_METHODS, type LearnedMethod } from '../core/model.ts';
import { settingsFrom } from './options.ts';
import { trainForImages } from './train-images.ts';
import { addTrainOptions, refuseOptions, type TrainOptions } from './train-options.ts';
import { trainForSpikes } from './train-spikes.ts';

const EXAMPLES = `
Examples:
  resolvent train bd2n2 -o m.safetensors --input blurred.tif --truth clean.tif   on your pairs
  resolvent train drnn -o m.safetensors --input movie.tif                        on frames simulated to match
  resolvent train bd2n2 -o m.safetensors --psf gaussian:1.3 --noise 12           for molecules in general
  resolvent train drnn -o m.safetensors --psf k.csv --noise 5 --images photos    on your sharp pictures
  resolvent train drnn -o m.safetensors --psf k.csv --noise 5 --scene image      on the bundled ones`;

export function addTrain(program: Command): void {
  const command = program
    .command('train')
    .description('train a network and save it as safetensors')
    .addArgument(new Argument('<network>').choices(LEARNED_METHODS))
    .addHelpText('after', EXAMPLES);
  addTrainOptions(command).action(async (method: LearnedMethod, options: TrainOptions) => {
    if (method === 'drnn') refuseOptions(options, ['layers'], 'is for bd2n2');
    const chosen = await settingsFrom(options);
    const settings = { ...chosen, layers: options.layers ?? chosen.layers };
    const scene = settings.scene ?? (options.images || options.from || options.resume ? 'image' : 'spikes');
    await (scene === 'image' ? trainForImages : trainForSpikes)(method, settings, options);
  });
}
