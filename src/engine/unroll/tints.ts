import type { Tint } from '../../core/raster.ts';
import type { Range } from '../../core/view.ts';
import { scalesFor } from '../contrast.ts';
import type { Problem } from '../problem.ts';

const SRGB_GAMMA = 1 / 2.2;

/** Compare's automatic contrast, for the frame as it is stored and for the values that the solver has. */
export function tintsFor(problem: Problem): Record<'stored' | 'observed' | 'estimate', Tint> {
  const { input, sources } = scalesFor(problem, new Float32Array(), {});
  const less = ([low, high]: Range, zero: number): Tint => ({ range: [low - zero, high - zero], gamma: 1 });
  const stored = less(input.range, 0);
  if (problem.kind === 'spikes')
    return { stored, observed: less(input.range, problem.survey.level), estimate: less(sources.range, 0) };
  const { black, srgbWhite } = problem.tone;
  const light: Tint = srgbWhite ? { range: [0, srgbWhite], gamma: SRGB_GAMMA } : less(input.range, black);
  return { stored, observed: light, estimate: light };
}
