import type { Model } from '../../core/model.ts';
import type { FramePairs } from '../../core/scene.ts';
import type { Job } from '../../gpu/job.ts';
import type { Showing } from './api.ts';

/** Data to learn from and to be judged on, and the way to learn. It holds nothing of any device. */
export interface Course extends Pick<Showing, 'data' | 'notices' | 'peak'> {
  /** Without them, the frame that is shown is stretched to its own range. */
  tints?: Showing['tints'];
  /** A few frames each, in the units of the stack. The trainer never gets `heldOut`. */
  samples: Record<'training' | 'heldOut', FramePairs>;
  /** Reports the untrained network, or goes on `from` one that it reported, and waits for each report. */
  learn(job: Job, from: Model | undefined, report: (model: Model) => Promise<void>): Promise<unknown>;
}

/** How many frames are scored at each report. */
export const SAMPLE_FRAMES = 4;

export const NO_TRUTH = 'Open the truth of this stack first: its frames, without blur or noise.';
