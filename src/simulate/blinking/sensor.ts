// From expected photons to a camera's counts.
import { fillNormals, poissonFromNormal, type Random, seededRandom } from '../../core/random.ts';
import { clamp } from '../../core/statistics.ts';
import { type BlinkingSpec, Stream } from './spec.ts';

/** How an sCMOS camera's pixels differ: the offset in read noises, and the logarithms of read noise and gain. */
const SCMOS_SPREAD = { offset: 0.6, readNoise: 0.35, gain: 0.02 };
/** A hot pixel's dark current, in electrons to a frame. */
const GLOW = { least: 50, most: 1000 };
const FULL_SCALE = 65_535;

/** Makes a function that records a frame into `counts`. */
export function sensorOf(spec: BlinkingSpec): (frame: number, photons: Float32Array, counts: Uint16Array) => void {
  const { camera, seed } = spec;
  const pixels = spec.width * spec.height;
  const pattern = (key: number): Float32Array =>
    camera.kind === 'scmos'
      ? fillNormals(new Float32Array(pixels), seed, Stream.sensor, key)
      : new Float32Array(pixels);
  const offset = pattern(0).map((z) => camera.offset + SCMOS_SPREAD.offset * camera.readNoise * z);
  const readNoise = pattern(1).map((z) => camera.readNoise * Math.exp(SCMOS_SPREAD.readNoise * z));
  const gain = pattern(2).map((z) => camera.gain * Math.exp(SCMOS_SPREAD.gain * z));

  const glow = new Float32Array(pixels);
  const flaws = seededRandom(seed, Stream.sensor, 3);
  for (let left = Math.round(camera.hotPixels * pixels); left > 0; left--) {
    glow[flaws.integer(pixels)] = GLOW.least * (GLOW.most / GLOW.least) ** flaws.uniform();
  }

  const multiplies = camera.kind === 'emccd';
  const draws = multiplies ? 3 : 2;
  const normals = new Float32Array(draws * pixels);
  return (frame, photons, counts) => {
    fillNormals(normals, seed, Stream.noise, frame, 0);
    const random = seededRandom(seed, Stream.noise, frame, 1);
    for (let i = 0; i < pixels; i++) {
      const electrons = poissonFromNormal(photons[i] + glow[i], normals[draws * i]);
      const signal = gain[i] * (multiplies ? multiplied(electrons, normals[draws * i + 2], random) : electrons);
      counts[i] = clamp(offset[i] + signal + readNoise[i] * normals[draws * i + 1], 0, FULL_SCALE) + 0.5;
    }
  };
}

/** The multiplying register's output over its mean gain is a gamma variate, which doubles the shot noise's variance. */
function multiplied(electrons: number, z: number, random: Random): number {
  if (electrons > 10) {
    // Wilson and Hilferty: its cube root is nearly normal.
    const root = 1 - 1 / (9 * electrons) + z / (3 * Math.sqrt(electrons));
    return electrons * root * root * root;
  }
  let product = 1;
  for (let i = 0; i < electrons; i++) product *= 1 - random.uniform();
  return -Math.log(product);
}
