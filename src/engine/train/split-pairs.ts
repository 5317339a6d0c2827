import { crop, joined } from '../../calibrate/sample.ts';
import { InputError } from '../../core/errors.ts';
import type { FramePairs } from '../../core/scene.ts';
import type { Region } from '../../core/stack.ts';

export type Split = Record<'training' | 'heldOut', FramePairs>;

export function someFrames(pairs: FramePairs, first: number, count: number): FramePairs {
  const pixels = pairs.width * pairs.height;
  const frames = Math.min(count, pairs.frames - first);
  const [observed, truth] = [pairs.observed, pairs.truth].map((all) =>
    all.subarray(first * pixels, (first + frames) * pixels),
  );
  return { ...pairs, frames, observed, truth };
}

export function croppedPairs(pairs: FramePairs, region: Region): FramePairs {
  const frames = Array.from({ length: pairs.frames }, (_, i) => someFrames(pairs, i, 1));
  const [observed, truth] = (['observed', 'truth'] as const).map((side) =>
    joined(frames.map((frame) => crop({ width: pairs.width, values: frame[side] }, region))),
  );
  return { width: region.width, height: region.height, frames: pairs.frames, observed, truth };
}

/** For a stack of one frame: the bottom quarter is held out. */
export function splitRows(pairs: FramePairs): Split {
  const { width, height } = pairs;
  const cut = Math.floor(0.75 * height);
  if (cut < 1) throw new InputError('One row of pixels is too little both to learn from and to test on.');
  return {
    training: croppedPairs(pairs, { left: 0, top: 0, width, height: cut }),
    heldOut: croppedPairs(pairs, { left: 0, top: cut, width, height: height - cut }),
  };
}
