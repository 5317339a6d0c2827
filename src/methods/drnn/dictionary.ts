// The paper's Figure 4: what units of the last hidden layer respond to, and what they draw.
import type { DenseLayer, Dictionary, DrnnModel } from '../../core/model.ts';
import type { Plane } from '../../core/stack.ts';
import { dot } from '../../core/statistics.ts';
import { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { matmul } from '../../operators/matmul.ts';
import { createScaleAdd, normalise, part } from '../../optimizers/vectors.ts';
import { throughActivation } from './backpropagation.ts';
import { MID_GREY, onBackground } from './coordinates.ts';
import { modelledTaps } from './kernel-reach.ts';
import {
  downloadMatrix,
  identity,
  type Matrix,
  multiply,
  rowOf,
  rowsOf,
  scaled,
  uploadMatrix,
  weightsOf,
} from './matrix.ts';
import { createForward, layoutOf, roundUp } from './network.ts';

const UNITS = 48;
/** In deviations of the noise: the norm of the atoms that units are tried on, and that of their patterns. */
const NORMS = { atom: 100, pattern: 10 };
const ASCENT = { steps: 8, stride: 0.5 };
/** Patches to a dispatch, which keeps each one short. */
const CHUNK = 128;

/**
 * The units are those that give back the most of their own atom when shown it blurred. Many of the others draw the
 * opposite of what they see, which is how they cancel the noise that the linear units let through.
 */
export async function dictionaryOf(job: Job, model: DrnnModel): Promise<Dictionary> {
  const { patch, block } = layoutOf(model.layers);
  const hidden = onBackground(model.layers.slice(0, -1), model.scene === 'image' ? MID_GREY : 0);
  const { inputs, outputs, weight } = model.layers[model.layers.length - 1];
  const values = new Float32Array(weight.length).map(
    (_, i) => weight[(i % outputs) * inputs + Math.floor(i / outputs)],
  );
  const everyAtom = { rows: inputs, columns: outputs, values };
  const units = [...(hidden.at(-1)?.t.entries() ?? [])]
    .filter(([unit, t]) => t !== 0 && rowOf(everyAtom, unit).some(Boolean))
    .map(([unit]) => unit);
  if (units.length === 0) return { patterns: [], atoms: [], blurredAtoms: [] };

  const sigma = model.noise.sigma / model.scale;
  const atoms = rowsOf(everyAtom, units);
  const blurred = await multiply(job, atoms, blurMatrix(model, patch, block));
  const norms = units.map((_, i) => Math.sqrt(dot(rowOf(atoms, i), rowOf(atoms, i))));
  const gains = norms.map((norm) => (NORMS.atom * sigma) / norm);
  const responses = await ownResponses(job, hidden, units, blurred, gains);
  const chosen = [...units.keys()].sort((a, b) => responses[b] * norms[b] - responses[a] * norms[a]).slice(0, UNITS);
  const patterns = await strongestInputs(
    job,
    hidden,
    chosen.map((i) => units[i]),
    NORMS.pattern * sigma,
  );
  return {
    patterns: tilesOf(patterns),
    atoms: tilesOf(rowsOf(atoms, chosen)),
    blurredAtoms: tilesOf(rowsOf(blurred, chosen)),
  };
}

/** A row for each pixel of the block: the patch that it is blurred into. */
function blurMatrix({ psf }: DrnnModel, patch: number, block: number): Matrix {
  const values = new Float32Array((block * patch) ** 2);
  const inset = (patch - block) / 2;
  for (const tap of modelledTaps(psf)) {
    for (let pixel = 0; pixel < block * block; pixel++) {
      const [x, y] = [inset + (pixel % block) + tap.x, inset + Math.floor(pixel / block) + tap.y];
      if (Math.min(x, y) >= 0 && Math.max(x, y) < patch) values[(pixel * patch + y) * patch + x] = tap.weight;
    }
  }
  return { rows: block * block, columns: patch * patch, values };
}

/** Each unit's response to its row of `inputs` times its gain, less that to the negative. */
function ownResponses(
  job: Job,
  hidden: DenseLayer[],
  units: number[],
  inputs: Matrix,
  gains: number[],
): Promise<number[]> {
  return Arena.during(job.gpu, async (arena) => {
    const { layout, activations, forward } = createForward(arena, hidden, CHUNK);
    const pitch = layout.layers[0].inputs;
    const responses: number[] = [];
    for (let first = 0; first < units.length; first += CHUNK / 2) {
      const some = units.slice(first, first + CHUNK / 2);
      const patches = new Float32Array(CHUNK * pitch);
      for (let row = 0; row < 2 * some.length; row++) {
        const i = first + (row >> 1);
        patches.set(scaled(rowOf(inputs, i), row % 2 ? -gains[i] : gains[i]), row * pitch);
      }
      job.gpu.write(activations[0], patches);
      await job.run(forward);
      const results = await downloadMatrix(
        job.gpu,
        activations[hidden.length],
        CHUNK,
        hidden[hidden.length - 1].outputs,
      );
      responses.push(...some.map((unit, i) => rowOf(results, 2 * i)[unit] - rowOf(results, 2 * i + 1)[unit]));
    }
    return responses;
  });
}

/**
 * Activation maximization (Erhan and others, 2010): gradient ascent on the inputs of one norm, from a flat patch.
 * It climbs a unit's sum before g, which has the same summit and no flat stretch.
 */
function strongestInputs(job: Job, hidden: DenseLayer[], units: number[], norm: number): Promise<Matrix> {
  return Arena.during(job.gpu, async (arena) => {
    const last = hidden[hidden.length - 1];
    const none = new Float32Array(units.length);
    const sums = { ...last, outputs: units.length, weight: rowsOf(weightsOf(last), units).values, bias: none, t: none };
    const rows = roundUp(units.length, 4);
    const { layout, parameters, activations, forward } = createForward(arena, hidden.with(-1, sums), rows);

    const step = forward.slice(0, -1);
    let derivatives = uploadMatrix(arena, 'own unit', identity(units.length));
    for (const [l, { inputs, outputs, weight, units: span }] of [...layout.layers.entries()].reverse()) {
      const buffers = { units: part(parameters, span), outputs: activations[l + 1], derivatives };
      if (l < hidden.length - 1)
        step.push(throughActivation(arena, buffers, { rows, outputs, isOutput: false }).dispatch);
      const operands = { a: derivatives, b: part(parameters, weight), c: arena.storage('derivatives', rows * inputs) };
      step.push(matmul(arena, { rows, columns: inputs, inner: outputs }, operands));
      derivatives = operands.c;
    }
    const pitch = layout.layers[0].inputs;
    const directions = arena.storage('directions', rows * pitch);
    step.push(
      ...normalise(arena, derivatives, rows, pitch),
      createScaleAdd(arena, rows * pitch)
        .set(ASCENT.stride, 1)
        .bind(derivatives, directions),
      ...normalise(arena, directions, rows, pitch),
      createScaleAdd(arena, rows * pitch)
        .set(norm, 0)
        .bind(directions, activations[0]),
    );
    for (let i = 0; i < ASCENT.steps; i++) await job.run(step);
    return downloadMatrix(job.gpu, activations[0], units.length, hidden[0].inputs);
  });
}

function tilesOf(matrix: Matrix): Plane[] {
  const side = Math.sqrt(matrix.columns);
  return Array.from({ length: matrix.rows }, (_, i) => ({
    width: side,
    height: side,
    values: rowOf(matrix, i).slice(),
  }));
}
