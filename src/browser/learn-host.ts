import type { LearnApi } from '../engine/learn/api.ts';
import { laboratory } from '../engine/learn/laboratory.ts';
import type { Workbench } from '../engine/workbench.ts';

export function learnHost({ scheduler, host }: Workbench<ImageBitmap>): LearnApi {
  return laboratory(scheduler, host.asset);
}
