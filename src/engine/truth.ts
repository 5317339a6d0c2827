import { extentOf, sampleStack } from '../calibrate/sample.ts';
import { InputError } from '../core/errors.ts';
import { DEFAULT_SETTINGS } from '../core/settings.ts';
import type { PixelSource } from '../core/stack.ts';
import type { Truth } from './compare.ts';
import { degradationOf, type Problem } from './problem.ts';
import type { Session } from './workbench.ts';

/** A picture that is being blurred is its own truth. An 8-bit picture is scored against 255, as the literature does. */
export function truthFor({ truth }: Session, problem: Problem | undefined): Truth | undefined {
  if (problem?.kind !== 'image') return truth;
  const known = degradationOf(problem) ? { source: problem.source, peak: problem.survey.extent[1] } : truth;
  return known?.source.info.sampleType === 'uint8' ? { ...known, peak: 255 } : known;
}

export async function truthOf(source: PixelSource): Promise<Truth> {
  const [, peak] = extentOf((await sampleStack(source, DEFAULT_SETTINGS)).frames);
  if (!(peak > 0)) throw new InputError(`${source.info.name}: a truth must hold some sources, and this one is blank.`);
  return { source, peak };
}
