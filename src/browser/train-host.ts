import type { TrainApi } from '../engine/train/api.ts';
import type { Workbench } from '../engine/workbench.ts';

export function trainHost(_workbench: Workbench<ImageBitmap>): TrainApi {
  return {};
}
