// Trains a new trunk for the any-PSF DRNN. At its default size this needs a hardware GPU: see docs/drnn.md.
import { Command } from 'commander';
import { checkOutput, openFiles, writeWhole } from '../src/cli/files.ts';
import { withJob } from '../src/cli/jobs.ts';
import { countArgument } from '../src/cli/options.ts';
import { say, sayNotices } from '../src/cli/report.ts';
import { addDrnnOptions } from '../src/cli/train-options.ts';
import { significant } from '../src/core/statistics.ts';
import { readPictures } from '../src/engine/pictures.ts';
import { encodeAnyPsfModel } from '../src/formats/model-file.ts';
import { Arena } from '../src/gpu/arena.ts';
import { ANY_PSF_DRNN_PATH } from '../src/methods/drnn/adapt.ts';
import type { DrnnShape } from '../src/methods/drnn/linear-start.ts';
import { PAPER_SHAPE } from '../src/methods/drnn/random-start.ts';
import { trainTrunk } from '../src/methods/drnn/train-trunk.ts';
import type { PlanOptions } from '../src/methods/drnn/training-plan.ts';

interface Options extends PlanOptions, Partial<DrnnShape> {
  images: string[];
  output: string;
  credit?: string;
  kernels: number;
  seed: number;
}

/** With the 128 units that carry the linear restoration, these make the paper's 1,024. */
const HIDDEN = [896, 896, 896, 896];
/** 400 million patches. */
const BUDGET = { steps: 48_828, batch: 8192 };

const options = addDrnnOptions(
  new Command('train-trunk')
    .requiredOption('--images <DIR...>', 'sharp pictures to learn from')
    .option('-o, --output <MODEL.safetensors>', 'where to write', `public/${ANY_PSF_DRNN_PATH}`)
    .option('--credit <SENTENCE>', "the pictures' source, for the model's origin")
    .option('--kernels <N>', 'random kernels, each with its noise level', countArgument(1), 512)
    .option('--seed <N>', 'the seed', countArgument(0), 1),
)
  .parse()
  .opts<Options>();

const { patch = PAPER_SHAPE.patch, block = PAPER_SHAPE.block, hidden = HIDDEN, output, credit } = options;
if (patch - block < 2 || (patch - block) % 2 !== 0) throw new Error('--patch must exceed --block by an even number.');
const { pictures, notices } = await readPictures(await openFiles(options.images));
sayNotices(notices);
await checkOutput(output);
const training = { ...(options.minutes ? {} : BUDGET), ...options, shape: { patch, block, hidden } };
await withJob((job) =>
  Arena.during(job.gpu, async (arena) => {
    for await (const { trunk, steps, plannedSteps, loss } of trainTrunk(job, arena, pictures, training)) {
      say(`Step ${steps} of ${plannedSteps}: loss ${significant(loss, 4)} on held-out pictures and kernels`);
      await writeWhole(output, [encodeAnyPsfModel({ ...trunk, origin: `${trunk.origin} ${credit ?? ''}`.trim() })]);
    }
  }),
);
