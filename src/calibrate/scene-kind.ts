// The thresholds were set on localization movies, and on simulated beads, cells, text and blurred photographs.
import type { SceneKind } from '../core/scene.ts';
import type { PixelSource, Plane, Series } from '../core/stack.ts';
import { type Curvature, curvatureOf, halved } from './curvature.ts';
import { scenePatches } from './scene-patches.ts';
import { meanFrame } from './stored-frames.ts';

export interface SceneGuess {
  kind: SceneKind;
  /** The reason, in words for the user. */
  origin: string;
}

const FEWEST_FRAMES_FOR_BLINKING = 3;

export async function guessSceneKind(source: PixelSource, series: Series): Promise<SceneGuess> {
  const guess = (kind: SceneKind, reason: string): SceneGuess => ({ kind, origin: `guessed: ${reason}` });
  const frames = await scenePatches(source, series);
  const scales = atThreeScales(frames);
  if (source.info.colour) {
    const isStarField = areSeparateSpots(scales) && scales[1].share > 0.2;
    return isStarField ? guess('spikes', 'small bright spots') : guess('image', 'a colour picture');
  }
  if (frames.length >= FEWEST_FRAMES_FOR_BLINKING && areSpots(atThreeScales(changesOf(frames)))) {
    return guess('spikes', 'spots that blink');
  }
  if (areSpots(scales)) return guess('spikes', 'small bright spots');
  if (isBlank(scales)) return guess('spikes', 'nothing stands out of the noise');
  return guess('image', 'edges and shapes rather than spots');
}

/** At full size, at half and at a quarter. */
function atThreeScales(frames: Plane[][]): Curvature[] {
  const half = frames.map((patches) => patches.map(halved));
  return [frames, half, half.map((patches) => patches.map(halved))].map(curvatureOf);
}

function areSpots(scales: Curvature[]): boolean {
  return areSeparateSpots(scales) || areCrowdedSpots(scales);
}

/** What stands out is round at every scale. A cell is round only from afar, and the specks in it only from near. */
function areSeparateSpots(scales: Curvature[]): boolean {
  const [fine, middle] = scales.map(({ standingOut }) => standingOut);
  return (fine ?? middle) !== null && scales.every(({ standingOut }) => (standingOut ?? 1) > 0.33);
}

/** Overlap spoils the shape of spots, but they still make up most of the frame's contrast. */
function areCrowdedSpots([fine, middle]: Curvature[]): boolean {
  const areNarrow = fine.roundness > 0.1 && fine.share > 0.33 && fine.roundness * fine.share > 0.04;
  return areNarrow || (middle.roundness > 0.22 && middle.share > 0.5);
}

/** Flat, or white noise. */
function isBlank([fine, ...coarser]: Curvature[]): boolean {
  return (fine.share === 0 || fine.share > 0.9) && coarser.every(({ standingOut }) => standingOut === null);
}

/** Each frame less the mean of all, which takes away any steady structure under the molecules. */
function changesOf(frames: Plane[][]): Plane[][] {
  const means = frames[0].map((_, patch) => meanFrame(frames.map((patches) => patches[patch])));
  return frames.map((patches) =>
    patches.map((plane, patch) => ({ ...plane, values: plane.values.map((value, i) => value - means[patch][i]) })),
  );
}
