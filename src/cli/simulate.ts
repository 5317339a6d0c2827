import { resolve } from 'node:path';
import { Argument, type Command, InvalidArgumentError } from 'commander';
import { InputError } from '../core/errors.ts';
import { nonNegative } from '../core/schemas.ts';
import { DEFAULT_SETTINGS } from '../core/settings.ts';
import { batchesOf, prefetched } from '../engine/batches.ts';
import { tiffOf } from '../engine/export.ts';
import { type MovieSpec, PAPER_SPIKES, STORM_MOVIE, simulatedSource } from '../simulate/movies.ts';
import { checkOutput, writeWhole } from './files.ts';
import { countArgument, numberArgument } from './options.ts';
import { PSF_OPTION, parsePsf } from './psf-option.ts';
import { withProgress } from './report.ts';

interface Options extends Partial<Pick<MovieSpec, 'frames' | 'count' | 'noise' | 'seed'>> {
  output: string;
  truth?: string;
  size?: Pick<MovieSpec, 'width' | 'height'>;
  psf?: string;
}

const PRESETS = { spikes: PAPER_SPIKES, storm: STORM_MOVIE };
const MAX_SIDE = 8192;

export function addSimulate(program: Command): void {
  program
    .command('simulate')
    .description("write a simulated stack: the BD²N² paper's spikes, or a STORM movie of filaments")
    .addArgument(new Argument('[kind]').choices(Object.keys(PRESETS)).default('spikes'))
    .requiredOption('-o, --output <OUT.tif>', 'where to write the blurred frames')
    .option('--truth <TRUTH.tif>', 'where to write the sources')
    .option('--size <WxH>', 'the size of a frame', parseSize)
    .option('--frames <N>', 'how many frames', countArgument(1, 1_000_000))
    .option('--count <N>', 'sources in a frame', countArgument(0, 1_000_000))
    .option(...PSF_OPTION)
    .option(
      '--noise <SIGMA>',
      'Gaussian noise; a STORM movie has shot noise besides',
      numberArgument(nonNegative, 'a number from 0 on'),
    )
    .option('--seed <N>', 'the same seed gives the same stack', countArgument(0))
    .addHelpText(
      'after',
      '\nExample:\n  resolvent simulate storm -o movie.tif --truth truth.tif --size 128x96 --frames 500',
    )
    .action(async (kind: MovieSpec['kind'], { output, truth, size, psf, ...numbers }: Options) => {
      const spec = { ...PRESETS[kind], ...numbers, ...size, ...(psf !== undefined && { psf: await parsePsf(psf) }) };
      if (truth && resolve(truth) === resolve(output))
        throw new InputError(`${truth}: --truth and --output name the same file`);
      if (truth) await checkOutput(truth);
      await write(output, spec, 'observed');
      if (truth) await write(truth, spec, 'truth');
    });
}

function write(path: string, spec: MovieSpec, part: 'observed' | 'truth'): Promise<void> {
  const source = simulatedSource(path, spec, part);
  const range = { first: 0, count: spec.frames };
  const frames = prefetched(source, DEFAULT_SETTINGS, batchesOf(range, source.info, 'cpu'));
  return withProgress('Simulating', (update) =>
    writeWhole(
      path,
      tiffOf(source.info, range, [frames], (done) => update(done, spec.frames)),
    ),
  );
}

function parseSize(text: string): Options['size'] {
  const match = /^(\d+)(?:[x×](\d+))?$/i.exec(text);
  if (!match) throw new InvalidArgumentError('Expected a size such as 128 or 128x96.');
  const [width, height] = [match[1], match[2] ?? match[1]].map(countArgument(1, MAX_SIDE));
  return { width, height };
}
