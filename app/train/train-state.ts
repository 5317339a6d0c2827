import { create } from 'zustand';
import type { TrainingChoices } from '../../src/core/training-choices.ts';

/** The seed and BD²N²'s number of layers are among the session's settings. */
export const TRAIN_DEFAULTS: TrainingChoices = { method: 'bd2n2', data: 'simulated', steps: null, rate: null };

export const useTrain = create<TrainingChoices>(() => TRAIN_DEFAULTS);
