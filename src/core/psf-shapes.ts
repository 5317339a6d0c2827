// The PSFs that follow from a few numbers. Each has its centroid at the origin, so none shifts a picture.
import { InputError } from './errors.ts';
import { cropped, MAX_PSF_SIZE, type Weights, weightsFrom } from './psf-weights.ts';
import { seededRandom } from './random.ts';
import { clamp, mean, significant } from './statistics.ts';
import type { Point } from './view.ts';

export interface Optics {
  numericalAperture: number;
  wavelengthNm: number;
  /** In the specimen. */
  pixelSizeNm: number;
}

/** The fourth zero of J₁. The rings within it hold 95% of the light, and none beyond reaches 0.1% of the peak. */
const AIRY_CUT = 13.3237;
const AIRY_TABLE = 1024;

/** The optical coordinate v = 2π NA r / λ at r of one pixel. */
function opticalUnitsPerPixel({ numericalAperture, wavelengthNm, pixelSizeNm }: Optics): number {
  return (2 * Math.PI * numericalAperture * pixelSizeNm) / wavelengthNm;
}

/** Why these optics give no kernel, if they do not. */
export function airyProblem(optics: Optics): string | undefined {
  const size = sideFor(AIRY_CUT / opticalUnitsPerPixel(optics));
  if (size <= MAX_PSF_SIZE) return undefined;
  return `The Airy pattern of NA ${optics.numericalAperture} at ${optics.wavelengthNm} nm would be ${significant(size, 4)} pixels of ${optics.pixelSizeNm} nm across, and the limit is ${MAX_PSF_SIZE}`;
}

/** (2 J₁(v) / v)², integrated over each pixel. */
export function airyWeights(optics: Optics): Weights {
  const problem = airyProblem(optics);
  if (problem) throw new InputError(`${problem}.`);
  const radius = AIRY_CUT / opticalUnitsPerPixel(optics);
  if (radius <= 0.5) return weightsFrom(1, 1, () => 1);
  const profile = Float64Array.from({ length: AIRY_TABLE + 1 }, (_, i) => jinc((AIRY_CUT * i) / AIRY_TABLE) ** 2);
  return integrated(radius, radius, Math.ceil(128 / radius) + 1, (x, y) => {
    const place = (Math.sqrt(x * x + y * y) / radius) * AIRY_TABLE;
    const below = Math.floor(place);
    return below < AIRY_TABLE ? profile[below] + (place - below) * (profile[below + 1] - profile[below]) : 0;
  });
}

/** 2 J₁(v) / v by Poisson's integral. The integrand is periodic, so 32 midpoints are exact for v within the cut. */
function jinc(v: number): number {
  const angles = Array.from({ length: 32 }, (_, i) => (Math.PI * (i + 0.5)) / 32);
  return 2 * mean(angles.map((angle) => Math.cos(v * Math.cos(angle)) * Math.sin(angle) ** 2));
}

/** The share of each pixel that the disc covers. */
export function discWeights(diameter: number): Weights {
  const samples = samplesFor(diameter);
  const radius = diameter / 2;
  return integrated(radius, radius, samples, (x, y) => covered(radius - Math.sqrt(x * x + y * y), samples));
}

/** The share of each pixel that a bar one pixel thick covers, so an odd length along an axis is a plain box. */
export function motionWeights(length: number, degrees: number): Weights {
  const samples = samplesFor(length);
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return integrated(
    (length * Math.abs(cos) + Math.abs(sin)) / 2,
    (length * Math.abs(sin) + Math.abs(cos)) / 2,
    samples,
    // Rows run down the screen, so anticlockwise is towards −y.
    (x, y) =>
      covered(length / 2 - Math.abs(x * cos - y * sin), samples) * covered(0.5 - Math.abs(x * sin + y * cos), samples),
  );
}

/**
 * The time that a trembling camera's aim spends on each pixel. Each axis is a sum of slow waves, so the path curves,
 * speeds up and lingers as Levin et al.'s measured ones do. A seed has the same path at every size.
 */
export function shakeWeights(size: number, seed: number): Weights {
  const steps = 16 * size + 256;
  const [xs, ys] = [0, 1].map((axis) => {
    const random = seededRandom(seed, axis);
    const waves = [1, 2, 3, 4, 5, 6].map((k) => ({
      k,
      amplitude: random.normal() / k ** 1.3,
      phase: random.uniform(0, 2 * Math.PI),
    }));
    const path = Array.from({ length: steps }, (_, step) =>
      mean(waves.map(({ k, amplitude, phase }) => amplitude * Math.sin((2.4 * k * (step + 0.5)) / steps + phase))),
    );
    const centre = mean(path);
    return path.map((place) => place - centre);
  });
  // The spline reaches one pixel past the nearest.
  const scale = (((size - 1) >> 1) - 0.501) / Math.max(...xs.map(Math.abs), ...ys.map(Math.abs));
  return trailWeights(
    size,
    xs.map((x, step) => ({ x: x * scale, y: ys[step] * scale })),
  );
}

/** Equal light at each point. The points are offsets from the origin, and lie at least a pixel inside the edges. */
export function trailWeights(size: number, points: Point[]): Weights {
  const values = new Float64Array(size * size);
  for (const point of points) {
    const [x, y] = [point.x + (size >> 1), point.y + (size >> 1)];
    for (let row = Math.round(y) - 1; row <= Math.round(y) + 1; row++) {
      for (let column = Math.round(x) - 1; column <= Math.round(x) + 1; column++) {
        values[row * size + column] += spline(column - x) * spline(row - y);
      }
    }
  }
  return { width: size, height: size, values };
}

/** The quadratic B-spline: a lens's blur of σ half a pixel, whose samples keep a point's weight and place exactly. */
function spline(offset: number): number {
  const distance = Math.abs(offset);
  return distance < 0.5 ? 0.75 - distance ** 2 : 0.5 * (1.5 - distance) ** 2;
}

/** The odd number of pixels that holds a shape of this reach. The allowance is for sin 180°, which is not quite 0. */
function sideFor(reach: number): number {
  return 2 * Math.ceil(reach - 0.5 - 1e-9) + 1;
}

/** Fewer across a large shape, whose edge matters less and costs more. */
function samplesFor(extent: number): number {
  return clamp(Math.ceil(512 / extent), 2, 32);
}

/** How much of a sample lies inside an edge, when its centre is `depth` pixels inside. */
function covered(depth: number, samples: number): number {
  const share = 0.5 + depth * samples;
  return share < 1e-9 ? 0 : Math.min(share, 1);
}

/** Sums `density` at `samples` × `samples` points in each pixel. */
function integrated(
  reachX: number,
  reachY: number,
  samples: number,
  density: (x: number, y: number) => number,
): Weights {
  const offsets = Array.from({ length: samples }, (_, i) => (i + 0.5) / samples - 0.5);
  return cropped(
    weightsFrom(sideFor(reachX), sideFor(reachY), (x, y) => {
      let total = 0;
      for (const down of offsets) for (const across of offsets) total += density(x + across, y + down);
      return total;
    }),
  );
}
