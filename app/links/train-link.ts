import { type TrainingChoices, TrainingChoicesSchema } from '../../src/core/training-choices.ts';
import { TRAIN_DEFAULTS, useTrain } from '../train/train-state.ts';
import type { Adapter } from './adapter.ts';

export const adapter: Adapter<TrainingChoices> = {
  schema: TrainingChoicesSchema,
  stores: [useTrain],
  read: useTrain.getState,
  write: (state) => useTrain.setState(state),
  reset: () => useTrain.setState(TRAIN_DEFAULTS),
};
