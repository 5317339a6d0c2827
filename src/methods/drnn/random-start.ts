// The paper's start: a plain network of random weights.
import { InputError } from '../../core/errors.ts';
import type { DenseLayer, DrnnModel } from '../../core/model.ts';
import { seededRandom } from '../../core/random.ts';
import type { Job } from '../../gpu/job.ts';
import { type ImageTarget, patchFor, untrainedFor } from './adapt.ts';
import { MID_GREY, onBackground, rescaled } from './coordinates.ts';
import type { DrnnShape } from './linear-start.ts';
import { multiply, weightsOf } from './matrix.ts';
import { coordinatesFor } from './one-psf-learner.ts';

export const PAPER_SHAPE: DrnnShape = { patch: 31, block: 11, hidden: [1024, 1024, 1024, 1024] };
/** A checkpoint has to fit in a model file, and holds each weight four times. */
const MOST_WEIGHTS = 12e6;
/** g is odd, so without biases a network could learn only odd functions. */
const START = { t: -0.3, biasDeviation: 0.5, outputGain: 0.1 };

/** The sizes that are left out are the paper's, with a wider patch if equation 4 asks for one. */
export async function randomDrnn(
  job: Job,
  target: ImageTarget,
  { block = PAPER_SHAPE.block, hidden: widths = PAPER_SHAPE.hidden, patch: chosen }: Partial<DrnnShape>,
  seed: number,
): Promise<DrnnModel> {
  const patch = patchFor(target.psf, { usual: block + PAPER_SHAPE.patch - PAPER_SHAPE.block, block, patch: chosen });
  const weights = [...widths, block ** 2].reduce(
    (total, outputs, l) => total + outputs * (widths[l - 1] ?? patch ** 2),
    0,
  );
  if (weights > MOST_WEIGHTS)
    throw new InputError(`This network would have ${weights} weights, and the limit is ${MOST_WEIGHTS}.`);
  const { inputs, hidden, output } = await coordinatesFor(job, target, { patch, block, hasSkip: false });
  const [first, ...rest] = randomLayers([inputs.rows, ...widths, block * block], seed);
  const { columns, values } = await multiply(job, weightsOf(first), inputs);
  const layers = rescaled([{ ...first, inputs: columns, weight: values }, ...rest], hidden, output);
  // Pictures are not centred on zero, so the biases make up for a typical brightness.
  layers[layers.length - 1].bias.fill(MID_GREY);
  return untrainedFor(target, onBackground(layers, -MID_GREY));
}

/** For inputs and outputs of about unit size. */
export function randomLayers(sizes: number[], seed: number): DenseLayer[] {
  const random = seededRandom(seed, 6);
  return sizes.slice(1).map((outputs, l) => {
    const inputs = sizes[l];
    const isOutput = l === sizes.length - 2;
    const bound = (isOutput ? START.outputGain : 1) * Math.sqrt(3 / inputs);
    return {
      inputs,
      outputs,
      weight: new Float32Array(inputs * outputs).map(() => random.uniform(-bound, bound)),
      bias: new Float32Array(outputs).map(() => (isOutput ? 0 : START.biasDeviation * random.normal())),
      t: new Float32Array(outputs).fill(isOutput ? 0 : START.t),
    };
  });
}
