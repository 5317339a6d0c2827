import type { TrainApi } from '../engine/train/api.ts';
import { Shelf } from '../engine/train/shelf.ts';
import { Trainer } from '../engine/train/trainer.ts';
import type { Workbench } from '../engine/workbench.ts';
import { indexedDbShelf } from './model-shelf.ts';

export function trainHost(workbench: Workbench<ImageBitmap>): TrainApi {
  return new Trainer(workbench, new Shelf(indexedDbShelf));
}
