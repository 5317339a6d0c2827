// Wiener, "Extrapolation, interpolation and smoothing of stationary time series", 1949.
import gradientSource from '../../../shaders/classical/wiener-gradient.wgsl?raw';
import stepSource from '../../../shaders/classical/wiener-step.wgsl?raw';
import type { SceneKind } from '../../core/scene.ts';
import { type Arena, packUniform } from '../../gpu/arena.ts';
import type { Blur } from '../../operators/blur.ts';
import type { Damping } from '../../operators/fourier.ts';
import { gridLength } from '../../operators/grid.ts';
import { createResidual, type Observation } from '../../operators/residual.ts';
import type { Restorer } from '../restorer.ts';

/**
 * Far from borders and holes, one step is the textbook filter. Near them the start fits badly, and that step would
 * ring, so the first steps are damped as if the balance were larger.
 */
const EASING = { from: 0.2, factor: 0.7, thenSteps: 6 };

/**
 * Minimises ‖y − Hx‖² + balance · ‖∇x‖² for an image, whose power falls as 1 / f², or with ‖x‖² for point sources.
 * Only the trusted pixels count, so nothing is assumed about what lies beyond the frame.
 */
export function createWiener(
  arena: Arena,
  blur: Blur,
  observation: Observation,
  { scene, balance }: { scene: SceneKind; balance: number },
): Restorer {
  const dampingOf = (weight: number): Damping =>
    scene === 'image' ? { flat: 0, slope: weight } : { flat: weight, slope: 0 };
  const { flat, slope } = dampingOf(balance);
  const steps = EASING.thenSteps + Math.max(0, Math.ceil(Math.log(balance / EASING.from) / Math.log(EASING.factor)));
  const [estimate, extrapolated, gradient] = ['estimate', 'z', 'gradient'].map((label) =>
    arena.storage(label, gridLength(blur.grid)),
  );
  const residual = createResidual(arena, blur, observation);
  const prior = arena.uniform('prior', packUniform([], [flat, slope]));
  const descend = [
    ...residual.of(extrapolated),
    ...blur.fused('adjoint', residual.buffer, {
      shader: { label: 'wiener gradient', sources: [gradientSource] },
      bindings: { prior, input: extrapolated, output: gradient },
    }),
  ];
  const dispatches = Array.from({ length: steps }, (_, i) => {
    const damping = dampingOf(Math.max(balance, EASING.from * EASING.factor ** i));
    const step = arena.uniform('step', packUniform([], [1 / (1 + damping.flat), i / (i + 3)]));
    const shader = { label: 'wiener step', sources: [stepSource] };
    const bindings = { step, estimate, extrapolated };
    return [...descend, ...blur.fused({ blur: 'none', damping }, gradient, { shader, bindings })];
  }).flat();
  return {
    estimate,
    run(job) {
      for (const buffer of [estimate, extrapolated]) arena.gpu.overwrite(buffer, observation.values);
      return job.run(dispatches);
    },
  };
}
