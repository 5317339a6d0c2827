import { type Command, Option } from 'commander';
import { InputError } from '../core/errors.ts';
import { DRNN_OPTIMIZERS, MAX_LEARNED_LAYERS } from '../core/model.ts';
import type { DrnnShape } from '../methods/drnn/linear-start.ts';
import type { PlanOptions } from '../methods/drnn/training-plan.ts';
import {
  addSceneOptions,
  addSelectionOptions,
  countArgument,
  positiveArgument,
  type SceneOptions,
  type SelectionOptions,
} from './options.ts';

export interface TrainOptions extends SceneOptions, SelectionOptions, PlanOptions, Partial<DrnnShape> {
  output: string;
  input?: string[];
  truth?: string[];
  layers?: number;
  brightness?: number;
  density?: number;
  images?: string[];
  from?: string;
  resume?: boolean;
  start?: 'any-psf' | 'random';
}

export function addTrainOptions(command: Command): Command {
  command
    .requiredOption('-o, --output <MODEL.safetensors>', 'where to write')
    .option('--input <BLURRED.tif...>', 'blurred frames, which the model is to suit')
    .option('--layers <N>', 'layers of BD²N²', countArgument(1, MAX_LEARNED_LAYERS));
  addSelectionOptions(addSceneOptions(command))
    .optionsGroup('For spikes:')
    .option('--truth <CLEAN.tif...>', 'the sources behind the input: same size and units, no background')
    .option('--brightness <SUM>', "the simulated sources' typical summed signal", positiveArgument)
    .option('--density <PER_PIXEL>', 'the simulated sources to a pixel', positiveArgument)
    .optionsGroup('For images:')
    .option('--images <DIR...>', 'sharp pictures to learn from, in place of the bundled ones')
    .option('--from <MODEL>', 'tune this model, in place of the any-PSF one')
    .option('--resume', 'go on from the checkpoint that the same command left')
    .optionsGroup('For DRNN on images:')
    .addOption(
      new Option('--start <kind>', 'the network to start from').choices(['any-psf', 'random']).conflicts('from'),
    );
  return addDrnnOptions(command);
}

/** Those that the script for a new trunk takes too. */
export function addDrnnOptions(command: Command): Command {
  const width = countArgument(1, 4096);
  return command
    .addOption(new Option('--optimizer <name>', 'Muon on a GPU, else Adam, by default').choices(DRNN_OPTIMIZERS))
    .option('--minutes <M>', 'the time to train for', positiveArgument)
    .option('--batch <N>', 'patches to a step', countArgument(4, 16_384))
    .option('--rate <R>', 'the peak learning rate', positiveArgument)
    .option('--patch <SIDE>', 'the blurred patch that the network takes', countArgument(1, 51))
    .option('--block <SIDE>', 'the block that it restores, from a random start', countArgument(1, 21))
    .option('--hidden <N,N,...>', 'its hidden layers, from a random start', (text) => text.split(',').map(width))
    .optionsGroup('Options:')
    .option('--steps <N>', 'steps of the optimizer', countArgument(1, 10_000_000));
}

/** An option that would do nothing is refused, so that nobody believes that it did something. */
export function refuseOptions(options: TrainOptions, names: (keyof TrainOptions)[], reason: string): void {
  const given = names.find((name) => options[name] !== undefined);
  if (given) throw new InputError(`--${given} ${reason}.`);
}
