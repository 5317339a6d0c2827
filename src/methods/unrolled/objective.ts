// BD²N²'s training loss J(c) = ½ Σ‖Xᴸ − X‖² (section 2.2), with its exact first derivatives.

import hashSource from '../../../shaders/hash.wgsl?raw';
import seedSource from '../../../shaders/unrolled/seed.wgsl?raw';
import { BAND_GROUPS } from '../../core/bands.ts';
import { PARAMETERS_PER_LAYER } from '../../core/model.ts';
import { sum } from '../../core/statistics.ts';
import { type Arena, packUniform } from '../../gpu/arena.ts';
import type { Dispatch } from '../../gpu/gpu.ts';
import type { Job } from '../../gpu/job.ts';
import { download } from '../../gpu/transfer.ts';
import type { Blur } from '../../operators/blur.ts';
import { GRID_SOURCES, gridLength, gridQuads } from '../../operators/grid.ts';
import { stripCount } from '../../operators/strips.ts';
import { sumRows, sumRuns } from '../../operators/sum-rows.ts';
import type { LeastSquares } from '../../optimizers/hessian-free.ts';
import { type Learned, learnedLayers } from './layers.ts';
import { createUnrolledSolver } from './solver.ts';

/** Rows of strips in one region of a sketch: taller than a spot's influence, yet many to a frame. */
const SKETCH_BANDS = 2;

/** `model` gives the shape of the network and the units of these buffers. */
export function createObjective(
  arena: Arena,
  blur: Blur,
  { observed, truth, emphasis }: { observed: GPUBuffer; truth: GPUBuffer; emphasis?: GPUBuffer },
  model: Learned,
): LeastSquares {
  const { gpu } = arena;
  const length = gridLength(blur.grid);
  const size = model.parameters.length;
  const { scene } = model;
  const layers = learnedLayers(model);
  const solver = createUnrolledSolver(
    arena,
    blur,
    { values: observed },
    { scene, activation: 'let', layers, record: true },
  );
  // The tangent and backward passes take turns with the same three buffers.
  const [inPlace, ...pair] = ['in place', 'ping', 'pong'].map((label) => arena.storage(label, length));
  const [seeds, squares] = ['seeds', 'squares'].map((label) => arena.storage(label, length));
  const direction = arena.storage('direction', size);
  const probe = arena.uniform('probe', packUniform([0]));

  // Eight strips of partial sums are the 256 bytes to which a binding's offset is aligned.
  const strips = Math.ceil(stripCount(blur.grid) / 8) * 8;
  const partials = arena.storage('partials', strips * size);
  const layerBytes = strips * BAND_GROUPS[scene] * PARAMETERS_PER_LAYER * 4;
  const regions = sumRuns(
    arena,
    { buffer: partials, blocks: size / PARAMETERS_PER_LAYER, rows: strips, columns: PARAMETERS_PER_LAYER },
    SKETCH_BANDS * gridQuads(blur.grid),
  );
  const total = sumRows(arena, regions.sums);
  const squaredError = sumRows(arena, { buffer: squares, blocks: 1, rows: length / 4, columns: 4 });

  const tangent: Dispatch[] = [];
  const backward: Dispatch[] = [];
  for (let l = 0; l < layers.length; l++) {
    const own = { layer: solver.layerSlots.at(l), tape: solver.tape[l] };
    const [even, odd] = [pair[l % 2], pair[(l + 1) % 2]];
    const forwards = { ...own, direction, estimate: inPlace, extrapolated: odd };
    tangent.push(...solver.steps.tangent(l, even, forwards));
    const share = { buffer: partials, offset: l * layerBytes, size: layerBytes };
    const backwards = { ...own, partials: share, carried: inPlace, u_bars: even };
    backward.unshift(...solver.steps.backward(l, l === layers.length - 1 ? seeds : odd, backwards));
  }
  const [seedError, seedTangent, seedRandom] = [solver.estimate, inPlace, solver.estimate].map((estimate, KIND) =>
    gpu.bind(
      {
        label: 'seed',
        sources: [...GRID_SOURCES, hashSource, seedSource],
        constants: { KIND, WEIGHTED: Boolean(emphasis) },
      },
      { grid: blur.gridBuffer, probe, estimate, truth, seeds, squares, emphasis: emphasis ?? truth },
      length / 512,
      length * 10,
    ),
  );

  const backpropagate = async (job: Job, seed: Dispatch): Promise<void> => {
    await job.run([seed]);
    gpu.overwrite(inPlace);
    await job.run([...backward, ...regions.dispatches, ...total.dispatches]);
  };

  return {
    size,
    direction,
    product: total.sums.buffer,
    async loss(job, parameters) {
      solver.setLayers(learnedLayers({ ...model, parameters }));
      await solver.run(job);
      await job.run([seedError, ...squaredError.dispatches]);
      return sum(await download(gpu, squaredError.sums.buffer, 4)) / 2;
    },
    async gradient(job) {
      await backpropagate(job, seedError);
      return download(gpu, total.sums.buffer, size);
    },
    async multiply(job) {
      for (const buffer of [inPlace, pair[0]]) gpu.overwrite(buffer);
      await job.run(tangent);
      await backpropagate(job, seedTangent);
    },
    // For random signs e, Jᵀe has covariance JᵀJ. Distant regions are nearly independent, so each gives its own row.
    async sketch(job, seed) {
      gpu.write(probe, packUniform([seed]));
      await backpropagate(job, seedRandom);
      const { buffer, rows } = regions.sums;
      const byLayer = await download(gpu, buffer, rows * size);
      return byLayer.map((_, i) => {
        const layer = Math.floor((i % size) / PARAMETERS_PER_LAYER);
        return byLayer[(layer * rows + Math.floor(i / size)) * PARAMETERS_PER_LAYER + (i % PARAMETERS_PER_LAYER)];
      });
    },
  };
}
