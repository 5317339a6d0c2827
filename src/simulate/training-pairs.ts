import { kernelOf, kernelRadius, psfWidth } from '../core/psf.ts';
import { type Random, seededRandom } from '../core/random.ts';
import type { FramePairs, Scene } from '../core/scene.ts';
import { clamp } from '../core/statistics.ts';
import { addNoise, addSources, addSpots, type Emitter, emptyPlane } from './camera.ts';

/** Sources to each PSF width², below which a small training set would hold too few of them. */
const LEAST_CROWDING = 0.004;
/** Real spots are not all in focus, and no background is known exactly. */
const WIDTH_SPREAD = 0.07;
const BACKGROUND_ERROR_IN_SIGMAS = 0.3;
/** Molecules label structures, so some of them lie along lines. */
const LINES = { share: 0.5, count: 5 };

/** The mean density of the frames that `trainingPairs` makes. */
export function trainingDensity({ psf, sources }: Scene): number {
  return Math.max(sources.density, LEAST_CROWDING / Math.max(1, psfWidth(psf)) ** 2);
}

export interface Draw {
  frames: number;
  seed: number;
  /** Each batch of a seed is other frames. */
  batch?: number;
  /** The share of sources that are far brighter or dimmer than the rest. */
  oddShare?: number;
  side?: number;
  /** The truth is on a grid `zoom` times finer, with each source a Gaussian of σ `softness` cells. */
  fine?: { zoom: number; softness: number };
}

/** Small frames like those of the scene, from sparser than it to denser. */
export function trainingPairs(scene: Scene, draw: Draw): FramePairs {
  const { frames, seed, batch = 0, oddShare = 0, fine } = draw;
  const zoom = fine?.zoom ?? 1;
  const side = draw.side ?? 8 * Math.round(clamp(5 * psfWidth(scene.psf), 8, 16));
  const [observed, truth] = [side, zoom * side].map((length) => new Float32Array(length * length * frames));
  const finer = (place: number): number => zoom * place + (zoom - 1) / 2;
  for (let frame = 0; frame < frames; frame++) {
    const random = seededRandom(seed, 3, batch, frame);
    const [blurred, sources] = [emptyPlane(side, side), emptyPlane(zoom * side, zoom * side)];
    // The golden ratio spreads the densities evenly over any run of frames.
    const emitters = scatter(
      scene,
      side,
      2 * ((0.5 + frame * 0.618034) % 1) * trainingDensity(scene),
      oddShare,
      random,
    );
    const placed = emitters.map(({ x, y, brightness }) => ({ x: finer(x), y: finer(y), brightness }));
    if (fine) addSpots(sources, placed, { kind: 'gaussian', sigma: fine.softness });
    else addSources(sources, placed);
    addSpots(blurred, emitters, scene.psf);
    addNoise(blurred, scene.noise, random);
    const error = scene.sources.onGrid ? 0 : BACKGROUND_ERROR_IN_SIGMAS * scene.noise.sigma * random.normal();
    observed.set(
      blurred.values.map((value) => value + error),
      frame * side * side,
    );
    truth.set(sources.values, frame * sources.values.length);
  }
  return { width: side, height: side, frames, observed, truth };
}

/** Sources lie beyond the frame too, as they do around a real crop. */
function scatter({ psf, sources }: Scene, side: number, density: number, oddShare: number, random: Random): Emitter[] {
  const beyond = kernelRadius(kernelOf(psf));
  const anywhere = (): number[] => [0, 1].map(() => random.uniform(-beyond - 0.5, side + beyond - 0.5));
  const lines = Array.from({ length: LINES.count }, () => [anywhere(), anywhere()]);
  const place = (): number[] => {
    if (sources.onGrid) return anywhere().map(Math.round);
    if (random.uniform() >= LINES.share) return anywhere();
    const [[from, to], along] = [lines[random.integer(LINES.count)], random.uniform()];
    return from.map((start, axis) => start + along * (to[axis] - start));
  };
  return Array.from({ length: random.poisson(density * (side + 2 * beyond) ** 2) }, () => {
    const oddness = random.uniform() < oddShare ? random.uniform(-1.2, 1.2) : 0;
    const [x, y] = place();
    return {
      x,
      y,
      brightness: sources.brightness * Math.exp(sources.spread * clamp(random.normal(), -2.5, 2.5) + oddness),
      widening: sources.onGrid ? 1 : Math.exp(WIDTH_SPREAD * random.normal()),
    };
  });
}
