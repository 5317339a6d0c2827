// From a lesson's description of a method to what the engine's solvers take.
import { imageTuning, spikesTuning } from '../../calibrate/tuning.ts';
import { isLet } from '../../core/activation.ts';
import type { DrnnModel } from '../../core/model.ts';
import { kernelOf, type Psf } from '../../core/psf.ts';
import type { Scene, SceneKind } from '../../core/scene.ts';
import { DEFAULT_SETTINGS } from '../../core/settings.ts';
import { untrainedDrnn } from '../../methods/drnn/train.ts';
import { learnedLayers, parametersLike, proximalLayers } from '../../methods/unrolled/layers.ts';
import type { SolverPlan } from '../../methods/unrolled/steps.ts';
import { adaptBd2n2 } from '../../methods/unrolled/train-on-pictures.ts';
import type { Iteration, PatchNetwork, Setup, Unrolled } from './api.ts';
import { WHITE } from './expose.ts';
import type { Materials } from './materials.ts';

export function sceneKindOf({ subject }: Setup): SceneKind {
  return subject.kind === 'spikes' ? 'spikes' : 'image';
}

/** About ten spikes of 100 to 255 in a lesson's frame. */
export function spikesScene(psf: Psf, sigma: number): Scene {
  return { psf, noise: { sigma, gain: 0 }, sources: { density: 0.01, brightness: 175, spread: 0.25, onGrid: true } };
}

export async function unrolledPlan(materials: Materials, setup: Setup, solver: Unrolled): Promise<SolverPlan> {
  if (solver.method !== 'bd2n2') return iterationPlan(setup, solver);
  const { network } = solver;
  const target = { psf: setup.psf, noise: { sigma: setup.noise, gain: 0 }, scale: WHITE };
  const model =
    network === 'images'
      ? adaptBd2n2(await materials.imagesNetwork(), target, DEFAULT_SETTINGS.layers)
      : network === 'spikes'
        ? await materials.spikesNetwork('bd2n2')
        : network;
  return { scene: model.scene, activation: 'let', layers: learnedLayers(model) };
}

function iterationPlan(setup: Setup, { stride = 1, momentum, reach, curve, ...proximal }: Iteration): SolverPlan {
  const { psf, noise } = setup;
  const [scene, kernel] = [sceneKindOf(setup), kernelOf(psf)];
  const tuning = scene === 'image' ? imageTuning(noise, WHITE, kernel) : spikesTuning(spikesScene(psf, noise), kernel);
  const lambda = stride * (proximal.lambda ?? tuning.lambda);
  const layers = proximalLayers({ ...proximal, scene, lambda }, kernel).map((layer) => ({
    ...layer,
    step: stride * layer.step,
    momentum: momentum ?? layer.momentum,
    activations: layer.activations.map((own) => curve ?? own),
  }));
  if (curve || !reach) return { scene, activation: curve && isLet(curve) ? 'let' : 'soft-threshold', layers };
  const fitted = { scene, parameters: parametersLike(layers, reach), scale: 1, noise: { sigma: noise, gain: 0 } };
  return { scene, activation: 'let', layers: learnedLayers(fitted) };
}

export async function patchModel(materials: Materials, { network, bend = 1 }: PatchNetwork): Promise<DrnnModel> {
  const trained = await materials.spikesNetwork('drnn');
  const { psf, noise, training } = trained;
  const model =
    network === 'linear' && training.sources
      ? untrainedDrnn({ psf, noise, sources: training.sources }, training.seed)
      : trained;
  return { ...model, layers: model.layers.map((layer) => ({ ...layer, t: layer.t.map((t) => bend * t) })) };
}
