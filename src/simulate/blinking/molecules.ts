// Where the molecules are, and when they are lit.
import { type Random, seededRandom } from '../../core/random.ts';
import type { Point } from '../../core/view.ts';
import { type BlinkingSpec, Stream } from './spec.ts';

/** Lengths are in nm, before any drift. */
export interface LitMolecule extends Point {
  sigma: number;
  /** The spot is this many times wider than `sigma`, and as many times lower. */
  stretch: number;
  photons: number;
}

interface Blink extends LitMolecule {
  molecule: number;
  /** In frames: frame n lasts from n to n + 1. */
  from: number;
  to: number;
}

/** A molecule's blinks all start within this many frames. Then it has bleached. */
const LIFE_FRAMES = 200;
/** In mean lengths. It bounds how far back a frame has to look. */
const LONGEST_BLINK = 6;
const FILAMENT_SPACING_NM = 900;
/** The deviation of a label from its filament's axis. */
const LABEL_SCATTER_NM = 10;

/** Makes a function that gives the molecules lit in any frame, with the photons that each sends during it. */
export function litMolecules(spec: BlinkingSpec): (frame: number) => LitMolecule[] {
  const place = placer(spec);
  const memory = Math.ceil(LONGEST_BLINK * spec.litFrames) + 1;
  // Frames are mostly asked for in order, and then need only one new list of blinks each.
  let recent = new Map<number, Blink[]>();
  return (frame) => {
    const starts = Array.from({ length: memory }, (_, age) => frame - age);
    recent = new Map(starts.map((start) => [start, recent.get(start) ?? blinksFrom(spec, start, place)]));
    const lit = new Map<number, LitMolecule>();
    for (const blinks of recent.values()) {
      for (const { molecule, from, to, x, y, sigma, stretch, photons } of blinks) {
        const exposure = Math.min(to, frame + 1) - Math.max(from, frame);
        // A molecule whose blinks overlap is still one molecule.
        if (exposure > 0) lit.set(molecule, { x, y, sigma, stretch, photons: photons * exposure });
      }
    }
    return [...lit.values()];
  };
}

function blinksFrom(spec: BlinkingSpec, frame: number, place: (random: Random) => Point): Blink[] {
  const { count, litFrames, seed } = spec;
  const random = seededRandom(seed, Stream.blinks, frame);
  // A blink touches one frame more than it lasts.
  const rate = count / (litFrames + 1);
  return Array.from({ length: random.poisson(rate) }, () => {
    // The molecules that can blink are a window that slides along an endless list.
    const molecule = Math.floor(((frame + random.uniform(0, LIFE_FRAMES)) * rate) / spec.blinks);
    const own = seededRandom(seed, Stream.molecule, molecule);
    const { x, y } = place(own);
    const from = litFrames > 0 ? frame + random.uniform() : frame;
    const length = litFrames > 0 ? litFrames * Math.min(LONGEST_BLINK, -Math.log(1 - random.uniform())) : 1;
    const sigma = spec.sigmaNm * Math.exp(spec.widthSpread * own.normal());
    const stretch = Math.exp((spec.astigmatism.mean + spec.astigmatism.spread * own.normal()) / 2);
    const photons = spec.photons * Math.exp(spec.brightnessSpread * random.normal());
    return { molecule, x, y, sigma, stretch, photons, from, to: from + length };
  });
}

/** Makes a function that draws a point of the structure, inside the field. */
function placer(spec: BlinkingSpec): (random: Random) => Point {
  const [width, height] = [spec.width * spec.pixelSizeNm, spec.height * spec.pixelSizeNm];
  if (spec.structure === 'uniform') return (random) => ({ x: random.uniform(0, width), y: random.uniform(0, height) });

  const layout = seededRandom(spec.seed, Stream.filaments);
  const filaments = Array.from({ length: Math.max(3, Math.sqrt(width * height) / FILAMENT_SPACING_NM) }, () => {
    const angle = layout.uniform(0, Math.PI);
    return {
      x: width * layout.uniform(0.15, 0.85),
      y: height * layout.uniform(0.15, 0.85),
      dx: Math.cos(angle),
      dy: Math.sin(angle),
      sway: layout.uniform(100, 600),
      bendLength: layout.uniform(1000, 3000),
      phase: layout.uniform(0, 2 * Math.PI),
    };
  });
  const reach = Math.hypot(width, height);
  return (random) => {
    for (;;) {
      const { x, y, dx, dy, sway, bendLength, phase } = filaments[random.integer(filaments.length)];
      const along = random.uniform(-reach, reach);
      const across = sway * (Math.sin(along / bendLength + phase) - Math.sin(phase));
      const point = { x: x + along * dx - across * dy, y: y + along * dy + across * dx };
      if (point.x < 0 || point.x >= width || point.y < 0 || point.y >= height) continue;
      return { x: point.x + LABEL_SCATTER_NM * random.normal(), y: point.y + LABEL_SCATTER_NM * random.normal() };
    }
  };
}
