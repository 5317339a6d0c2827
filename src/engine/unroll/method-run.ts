import type { Curve } from '../../core/activation.ts';
import type { Bd2n2Model } from '../../core/model.ts';
import type { Edit } from '../../core/unrolling.ts';
import type { Arena } from '../../gpu/arena.ts';
import type { Job } from '../../gpu/job.ts';
import { createRefill } from '../../methods/refilled-network.ts';
import { detailsOf } from '../../methods/unrolled/details.ts';
import type { Layer } from '../../methods/unrolled/layers.ts';
import { createRecorder } from '../../methods/unrolled/recorder.ts';
import { fromGrid } from '../../operators/grid.ts';
import type { OpenedLayer, Run } from './api.ts';
import { rasterOf, type Staged, type Subject } from './excerpt.ts';
import type { Scorer } from './scores.ts';

/** One method's recording of one excerpt. The edits are those of this method. */
export interface MethodRun {
  run(job: Job, edits: Edit[]): Promise<Run>;
  open(job: Job, edits: Edit[], layer: number, group: number): Promise<OpenedLayer>;
}

/** `model` is the network that `own` came from, if it is one. */
export async function recordMethod(
  job: Job,
  arena: Arena,
  { subject, staged, scorer }: { subject: Subject; staged: Staged; scorer: Scorer },
  own: Layer[],
  model?: Bd2n2Model,
): Promise<MethodRun> {
  const { blur } = staged;
  const { grid } = blur;
  const scene = subject.problem.kind;
  const refill = model && createRefill(arena, blur, staged.observation, model);
  await refill?.run(job);
  const plan = { scene, activation: model ? 'let' : 'soft-threshold', layers: own } as const;
  const recorder = createRecorder(arena, blur, (refill ?? staged).observation, plan);
  const estimatesUnder = async (job: Job, layers: Layer[]): Promise<Float32Array[]> =>
    (await recorder.record(job, layers)).map(({ x }) => x);
  const uneditedScores = await scorer.scores(job, await estimatesUnder(job, own));

  return {
    async run(job, edits) {
      const layers = edited(own, edits);
      const estimates = await estimatesUnder(job, layers);
      return {
        layers: layers.map((layer, l) => ({ ...layer, unedited: own[l].activations })),
        estimates: estimates.map((estimate) => rasterOf(grid, estimate)),
        scores: await scorer.scores(job, estimates),
        uneditedScores,
      };
    },
    async open(job, edits, layer, group) {
      const states = await recorder.record(job, edited(own, edits));
      const [{ z: input }, { x, z: output }] = [states[layer - 1], states[layer]];
      const [{ descent, u }, [residual]] = await Promise.all([recorder.read(layer), scorer.residuals(job, [input])]);
      const [cut, momentum] = [x.map((value, i) => value - u[i]), output.map((value, i) => value - x[i])];
      const stages = Object.entries({ input, residual, descent, u, cut, x, momentum, output });
      return {
        layer,
        stages: Object.fromEntries(stages.map(([id, values]) => [id, rasterOf(grid, values)])) as OpenedLayer['stages'],
        inputs: scene === 'image' ? detailsOf(grid, u, group, grid.margin) : fromGrid(grid, u),
      };
    },
  };
}

function edited(layers: Layer[], edits: Edit[]): Layer[] {
  const curveFor = (own: Curve, layer: number, group: number): Curve =>
    edits.findLast((edit) => edit.layer === layer && edit.group === group)?.curve ?? own;
  return layers.map((layer, l) => ({
    ...layer,
    activations: layer.activations.map((own, group) => curveFor(own, l + 1, group)),
  }));
}
