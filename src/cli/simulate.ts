import { resolve } from 'node:path';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import * as v from 'valibot';
import { InputError } from '../core/errors.ts';
import type { Localizations } from '../core/localizations.ts';
import { finite, nonNegative } from '../core/schemas.ts';
import { DEFAULT_SETTINGS } from '../core/settings.ts';
import type { PixelSource } from '../core/stack.ts';
import { batchesOf, prefetched } from '../engine/batches.ts';
import { writeDriftCsv, writeThunderstormCsv } from '../formats/table/write-csv.ts';
import { writeFloatTiff } from '../formats/tiff/write.ts';
import { blinkingMovie } from '../simulate/blinking/movie.ts';
import { BLINKING_PRESETS, type BlinkingSpec, CAMERAS } from '../simulate/blinking/spec.ts';
import { type MovieSpec, PAPER_SPIKES, STORM_MOVIE, simulatedSource } from '../simulate/movies.ts';
import { checkOutput, writeWhole } from './files.ts';
import { countArgument, numberArgument } from './options.ts';
import { PSF_OPTION, parsePsf } from './psf-option.ts';
import { withProgress } from './report.ts';

interface CommonOptions extends Partial<Pick<MovieSpec, 'frames' | 'count' | 'seed'>> {
  output: string;
  truth?: string;
  size?: Pick<MovieSpec, 'width' | 'height'>;
}

interface BlurredOptions extends CommonOptions {
  psf?: string;
  noise?: number;
}

interface BlinkingOptions
  extends CommonOptions,
    Partial<Pick<BlinkingSpec, 'structure' | 'spot' | 'photons' | 'haze'>> {
  preset?: keyof typeof BLINKING_PRESETS;
  camera?: keyof typeof CAMERAS;
  drift?: number;
  trueDrift?: string;
}

const PRESETS = { spikes: PAPER_SPIKES, storm: STORM_MOVIE };
const MAX_SIDE = 8192;

const amountArgument = numberArgument(v.pipe(finite, v.minValue(0), v.maxValue(1e6)), 'a number from 0 to 1000000');

export function addSimulate(program: Command): void {
  const forBlurred = [
    new Option(...PSF_OPTION),
    new Option('--noise <SIGMA>', 'Gaussian noise; a STORM movie has shot noise besides').argParser(
      numberArgument(nonNegative, 'a number from 0 on'),
    ),
  ];
  const forBlinking = [
    new Option('--preset <name>', 'what to start from; dense unless given').choices(Object.keys(BLINKING_PRESETS)),
    new Option('--structure <kind>', 'where the molecules lie').choices(['filaments', 'uniform']),
    new Option('--spot <shape>', 'the shape of a spot').choices(['airy', 'gaussian']),
    new Option('--camera <kind>', 'whose noise the frames have').choices(Object.keys(CAMERAS)),
    new Option('--photons <N>', "a molecule's median photons in a whole frame").argParser(amountArgument),
    new Option('--haze <N>', 'background photons in a pixel').argParser(amountArgument),
    new Option('--drift <NM>', 'how far the sample drifts').argParser(amountArgument),
    new Option('--true-drift <OUT.csv>', 'where to write the drift in each frame'),
  ];
  const command = program
    .command('simulate')
    .description(
      "write a simulated stack: the BD²N² paper's spikes, a plain STORM movie, or one with a real one's faults",
    )
    .addArgument(new Argument('[kind]').choices([...Object.keys(PRESETS), 'blinking']).default('spikes'))
    .requiredOption('-o, --output <OUT.tif>', 'where to write the blurred frames')
    .option('--truth <FILE>', 'where to write the sources: a TIFF, or for blinking a CSV table')
    .option('--size <WxH>', 'the size of a frame', parseSize)
    .option('--frames <N>', 'how many frames', countArgument(1, 1_000_000))
    .option('--count <N>', 'sources in a frame', countArgument(0, 1_000_000))
    .option('--seed <N>', 'the same seed gives the same stack', countArgument(0));
  for (const option of forBlurred) command.addOption(option.helpGroup('For spikes and storm:'));
  for (const option of forBlinking) command.addOption(option.helpGroup('For blinking:'));
  command
    .addHelpText(
      'after',
      `
Examples:
  resolvent simulate storm -o movie.tif --truth truth.tif --size 128x96 --frames 500
  resolvent simulate blinking -o movie.tif --truth truth.csv --preset sparse --drift 200`,
    )
    .action(async (kind: MovieSpec['kind'] | 'blinking', options: BlurredOptions & BlinkingOptions) => {
      const stray = (kind === 'blinking' ? forBlurred : forBlinking).find(
        (option) => option.attributeName() in options,
      );
      if (stray) throw new InputError(`${stray.long} does not apply to ${kind}; see resolvent simulate --help.`);
      await checkOutputs({ '--output': options.output, '--truth': options.truth, '--true-drift': options.trueDrift });
      await (kind === 'blinking' ? simulateBlinking(options) : simulateBlurred(kind, options));
    });
}

async function checkOutputs(paths: Record<string, string | undefined>): Promise<void> {
  const flags = new Map<string, string>();
  for (const [flag, path] of Object.entries(paths)) {
    if (!path) continue;
    const earlier = flags.get(resolve(path));
    if (earlier) throw new InputError(`${path}: ${flag} and ${earlier} name the same file`);
    flags.set(resolve(path), flag);
    await checkOutput(path);
  }
}

async function simulateBlurred(kind: MovieSpec['kind'], options: BlurredOptions): Promise<void> {
  const { output, truth, size, psf, ...numbers } = options;
  const spec = { ...PRESETS[kind], ...numbers, ...size, ...(psf !== undefined && { psf: await parsePsf(psf) }) };
  await writeMovie(output, simulatedSource(output, spec, 'observed'));
  if (truth) await writeMovie(truth, simulatedSource(truth, spec, 'truth'));
}

async function simulateBlinking(options: BlinkingOptions): Promise<void> {
  const { output, truth, trueDrift, size, preset = 'dense', camera, drift: driftNm = 0, ...values } = options;
  if (truth && /\.tiff?$/i.test(truth))
    throw new InputError(`${truth}: the truth of blinking is a table; name it .csv`);
  const spec = { ...BLINKING_PRESETS[preset], ...values, ...size, driftNm, ...(camera && { camera: CAMERAS[camera] }) };
  const movie = blinkingMovie(spec, output);
  function* truthByFrame(): Generator<Localizations> {
    for (let frame = 0; frame < spec.frames; frame++) yield movie.truth(frame, 1);
  }
  await writeMovie(output, movie.source);
  if (truth) await writeWhole(truth, writeThunderstormCsv(truthByFrame()));
  if (trueDrift) await writeWhole(trueDrift, writeDriftCsv(movie.drift));
}

function writeMovie(path: string, source: PixelSource): Promise<void> {
  const { info } = source;
  const sampleType = info.sampleType === 'uint16' ? 'uint16' : 'float32';
  return withProgress('Simulating', (update) => {
    async function* frames(): AsyncGenerator<Float32Array | Uint16Array> {
      let done = 0;
      const batches = batchesOf({ first: 0, count: info.frames }, info, 'cpu');
      for await (const batch of prefetched(source, DEFAULT_SETTINGS, batches)) {
        yield batch as Float32Array | Uint16Array;
        done += batch.length / (info.width * info.height);
        update(done, info.frames);
      }
    }
    return writeWhole(path, writeFloatTiff({ ...info, sampleType }, frames()));
  });
}

function parseSize(text: string): CommonOptions['size'] {
  const match = /^(\d+)(?:[x×](\d+))?$/i.exec(text);
  if (!match) throw new InvalidArgumentError('Expected a size such as 128 or 128x96.');
  const [width, height] = [match[1], match[2] ?? match[1]].map(countArgument(1, MAX_SIDE));
  return { width, height };
}
