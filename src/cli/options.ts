import { type Command, InvalidArgumentError, Option } from 'commander';
import * as v from 'valibot';
import { InputError } from '../core/errors.ts';
import { SCENE_KINDS, type SceneKind } from '../core/scene.ts';
import { finite, positive, wholeNumber } from '../core/schemas.ts';
import { DEFAULT_SETTINGS, type Settings } from '../core/settings.ts';
import type { PixelSource, StackInfo } from '../core/stack.ts';
import type { FrameRange } from '../engine/batches.ts';
import { openStack } from '../formats/open-stack.ts';
import { readSettingsFile } from '../formats/settings-file.ts';
import { openFile, openFiles } from './files.ts';
import { PSF_OPTION, parsePsf } from './psf-option.ts';
import { sayNotices } from './report.ts';

/** These count from 1. */
export interface SelectionOptions {
  frames?: [number | undefined, number | undefined];
  channel?: number;
  position?: number;
}

export interface SceneOptions {
  scene?: SceneKind;
  psf?: string;
  flipPsf?: boolean;
  centrePsf?: boolean;
  noise?: number;
  background?: number;
  seed?: number;
  settings?: string;
}

export function numberArgument(schema: v.GenericSchema<number>, expected: string): (text: string) => number {
  return (text) => {
    const result = v.safeParse(schema, text.trim() === '' ? Number.NaN : Number(text));
    if (!result.success) throw new InvalidArgumentError(`Expected ${expected}.`);
    return result.output;
  };
}

export function countArgument(least: number, most?: number): (text: string) => number {
  return numberArgument(wholeNumber(least, most), `a whole number from ${least}${most ? ` to ${most}` : ' on'}`);
}

export const positiveArgument = numberArgument(positive, 'a number above 0, such as 2.5');

export function addSelectionOptions(command: Command): Command {
  return command
    .option('--frames <A:B>', 'frames A to B inclusive, counting from 1', parseFrames)
    .option('--channel <N>', 'one channel, counting from 1', countArgument(1))
    .option('--position <N>', 'the stage position, counting from 1', countArgument(1));
}

export function addSceneOptions(command: Command): Command {
  return command
    .option(...PSF_OPTION)
    .option('--flip-psf', 'turn the PSF by 180°')
    .option('--centre-psf', "move the PSF's centroid to its origin")
    .option('--noise <SIGMA>', "the deviation of the noise, in the input's units", positiveArgument)
    .option(
      '--background <LEVEL>',
      'for spikes: one background level for every pixel and frame',
      numberArgument(finite, 'a number'),
    )
    .addOption(new Option('--scene <kind>', 'what the frames show').choices(SCENE_KINDS))
    .option('--seed <N>', 'the seed for training', countArgument(0))
    .option('--settings <FILE>', 'the JSON that the app exports; other options override it');
}

function parseFrames(text: string): SelectionOptions['frames'] {
  const match = /^(\d*):(\d*)$/.exec(/^\d+$/.test(text) ? `${text}:${text}` : text);
  if (!match) throw new InvalidArgumentError('Expected a range such as 1:100.');
  const bound = (digits: string): number | undefined => (digits ? countArgument(1)(digits) : undefined);
  return [bound(match[1]), bound(match[2])];
}

export function frameRange(
  { name, frames: total }: StackInfo,
  { frames: [from = 1, to = total] = [1, total] }: SelectionOptions,
): FrameRange {
  if (from > to || to > total)
    throw new InputError(`${name}: there are no frames ${from} to ${to}; it has 1 to ${total}.`);
  return { first: from - 1, count: to - from + 1 };
}

export async function settingsFrom(options: SceneOptions & SelectionOptions): Promise<Settings> {
  if ((options.flipPsf || options.centrePsf) && options.psf === undefined)
    throw new InputError('--flip-psf and --centre-psf need --psf.');
  const saved = options.settings ? await readSettingsFile(await openFile(options.settings)) : DEFAULT_SETTINGS;
  return {
    ...saved,
    scene: options.scene ?? saved.scene,
    psf: options.psf === undefined ? saved.psf : await parsePsf(options.psf, options),
    noise: options.noise ?? saved.noise,
    background: options.background ?? saved.background,
    seed: options.seed ?? saved.seed,
    channel: options.channel ? options.channel - 1 : saved.channel,
    position: options.position ? options.position - 1 : saved.position,
  };
}

/** Opens and indexes a stack, and passes on what its reader has to say. */
export async function openInput(paths: string[]): Promise<PixelSource> {
  const source = await openStack(await openFiles(paths));
  sayNotices((await source.indexed).notices);
  return source;
}

/**
 * Every channel, unless one was chosen; with the app's settings, those that it shows `together`.
 * Positions are different movies, so only one is ever taken.
 */
export function chosenSeries(
  stack: StackInfo,
  settings: Settings,
  options: SelectionOptions & SceneOptions,
  together = [settings.channel],
): Settings[] {
  if (stack.positions > 1 && !options.position && !options.settings) {
    sayNotices([`${stack.name} has ${stack.positions} stage positions. This is the first; --position picks another.`]);
  }
  const channels = options.channel
    ? [settings.channel]
    : options.settings
      ? together
      : [...Array(stack.channels).keys()];
  return channels.map((channel) => ({ ...settings, channel }));
}
