import { allocateLocalizations, type Localizations } from '../core/localizations.ts';
import type { Psf } from '../core/psf.ts';
import { type Random, seededRandom } from '../core/random.ts';
import type { FramePairs } from '../core/scene.ts';
import type { PixelSource, Plane } from '../core/stack.ts';
import { addNoise, addSources, addSpots, type Emitter, emptyPlane } from './camera.ts';
import { lazySource } from './lazy-source.ts';

export interface MovieSpec {
  kind: 'spikes' | 'storm';
  width: number;
  height: number;
  frames: number;
  /** Sources in a frame: exactly for spikes, on average for a STORM movie. */
  count: number;
  psf: Psf;
  /** The deviation of the Gaussian noise; a STORM movie has shot noise besides. */
  noise: number;
  seed: number;
}

/** The BD²N² paper's experiment (section 2.3), with the values that it leaves open filled in. */
export const PAPER_SPIKES: MovieSpec = {
  kind: 'spikes',
  width: 128,
  height: 128,
  frames: 50,
  count: 25,
  psf: { kind: 'gaussian', sigma: 1, size: 3 },
  noise: 5,
  seed: 1,
};

export const STORM_MOVIE: MovieSpec = {
  kind: 'storm',
  width: 96,
  height: 96,
  frames: 300,
  count: 110,
  psf: { kind: 'gaussian', sigma: 1.3 },
  noise: 3,
  seed: 1,
};

export const STORM = {
  pixelSizeNm: 100,
  offset: 100,
  gain: 2,
  haze: 60,
  brightness: 3000,
  filaments: 9,
  longestBlink: 5,
};

/** Any frame can be made without those before it, so a movie is never held whole. */
export function simulateFrame(spec: MovieSpec, frame: number): { observed: Plane; truth: Plane } {
  const { kind, width, height } = spec;
  const random = seededRandom(spec.seed, 0, frame);
  const emitters = kind === 'spikes' ? spikes(spec, random) : litMolecules(spec, frame);
  const [observed, truth] = [emptyPlane(width, height), emptyPlane(width, height)];
  addSources(truth, emitters);
  addSpots(observed, emitters, spec.psf);
  if (kind === 'storm') addHaze(observed, frame / spec.frames);
  addNoise(observed, { sigma: spec.noise, gain: kind === 'storm' ? STORM.gain : 0 }, random);
  if (kind === 'storm') observed.values = observed.values.map((value) => Math.round(value + STORM.offset));
  return { observed, truth };
}

export function simulatePairs(spec: MovieSpec, first: number, frames: number): FramePairs {
  const { width, height } = spec;
  const [observed, truth] = [0, 1].map(() => new Float32Array(width * height * frames));
  for (let i = 0; i < frames; i++) {
    const frame = simulateFrame(spec, first + i);
    observed.set(frame.observed.values, i * width * height);
    truth.set(frame.truth.values, i * width * height);
  }
  return { width, height, frames, observed, truth };
}

export function simulatedSource(name: string, spec: MovieSpec, part: 'observed' | 'truth'): PixelSource {
  const { width, height, frames } = spec;
  const pixelSizeNm = spec.kind === 'storm' ? STORM.pixelSizeNm : null;
  return lazySource(
    { name, width, height, frames, sampleType: 'float32', pixelSizeNm },
    (first, count) => simulatePairs(spec, first, count)[part],
  );
}

/** Where the molecules of a STORM movie are, in each frame. */
export function simulatedMolecules(spec: MovieSpec): Localizations {
  const lit = Array.from({ length: spec.frames }, (_, frame) =>
    litMolecules(spec, frame).map((molecule) => ({ ...molecule, frame })),
  ).flat();
  const table = allocateLocalizations(lit.length);
  for (const [row, { frame, x, y, brightness }] of lit.entries()) {
    table.frame[row] = frame;
    table.x[row] = (x + 0.5) * STORM.pixelSizeNm;
    table.y[row] = (y + 0.5) * STORM.pixelSizeNm;
    table.intensity[row] = brightness / STORM.gain;
  }
  return table;
}

function spikes({ width, height, count }: MovieSpec, random: Random): Emitter[] {
  const pixels = new Set<number>();
  while (pixels.size < Math.min(count, width * height)) pixels.add(random.integer(width * height));
  return [...pixels].map((i) => ({ x: i % width, y: Math.floor(i / width), brightness: random.uniform(100, 255) }));
}

/** Molecules on curved filaments, each lit for one to `longestBlink` frames. */
function litMolecules({ width, height, count, seed }: MovieSpec, frame: number): Emitter[] {
  const layout = seededRandom(seed, 1);
  const filaments = Array.from({ length: STORM.filaments }, () => {
    const angle = layout.uniform(0, Math.PI);
    const [x, y] = [layout.uniform(0.25, 0.75), layout.uniform(0.25, 0.75)];
    return { x, y, dx: Math.cos(angle), dy: Math.sin(angle), bend: layout.uniform(-0.7, 0.7) };
  });
  const lit: Emitter[] = [];
  for (let age = 0; age < STORM.longestBlink; age++) {
    const random = seededRandom(seed, 2, frame - age);
    for (let born = random.poisson((2 * count) / (STORM.longestBlink + 1)); born > 0; born--) {
      const { x, y, dx, dy, bend } = filaments[random.integer(filaments.length)];
      const along = random.uniform(-0.5, 0.5);
      const across = bend * along * along;
      const molecule = {
        x: width * (x + along * dx - across * dy) + 0.12 * random.normal(),
        y: height * (y + along * dy + across * dx) + 0.12 * random.normal(),
        brightness: STORM.brightness * Math.exp(0.35 * random.normal()),
      };
      if (random.integer(STORM.longestBlink) >= age) lit.push(molecule);
    }
  }
  return lit;
}

/** Out-of-focus light: brightest off centre, and bleaching as the movie goes on. */
function addHaze({ width, height, values }: Plane, elapsed: number): void {
  for (let i = 0; i < values.length; i++) {
    const distance = Math.hypot((i % width) / width - 0.4, Math.floor(i / width) / height - 0.55);
    values[i] += STORM.haze * (0.5 + Math.exp(-3 * distance * distance)) * (1 - 0.3 * elapsed);
  }
}
