import type { LearnApi } from '../engine/learn/api.ts';
import type { Workbench } from '../engine/workbench.ts';

export function learnHost(_workbench: Workbench<ImageBitmap>): LearnApi {
  return {};
}
