import type { UnrollApi } from '../engine/unroll/api.ts';
import type { Workbench } from '../engine/workbench.ts';

export function unrollHost(_workbench: Workbench<ImageBitmap>): UnrollApi {
  return {};
}
