import type { UnrollApi } from '../engine/unroll/api.ts';
import { Unroller } from '../engine/unroll/unroller.ts';
import type { Workbench } from '../engine/workbench.ts';

export function unrollHost(workbench: Workbench<ImageBitmap>): UnrollApi {
  return new Unroller(workbench);
}
