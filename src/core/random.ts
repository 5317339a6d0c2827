import { uniformFloat32 } from 'pure-rand/distribution/uniformFloat32';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { normalCdf } from './normal.ts';

export interface Random {
  uniform(low?: number, high?: number): number;
  integer(count: number): number;
  normal(): number;
  poisson(mean: number): number;
}

/** Above this mean, a Poisson variate is made from a normal one. */
const LARGE_MEAN = 30;

/** An independent stream for each list of integers, such as (seed, frame). */
export function seededRandom(...keys: number[]): Random {
  const generator = seededGenerator(keys);
  const uniform = (low = 0, high = 1): number => low + (high - low) * uniformFloat32(generator);
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  const poisson = (mean: number): number => {
    if (mean > LARGE_MEAN) return poissonFromNormal(mean, normal());
    let count = 0;
    for (let product = uniform() * Math.exp(mean); product > 1; product *= uniform()) count++;
    return count;
  };
  return { uniform, normal, poisson, integer: (count) => Math.floor(uniform(0, count)) };
}

/** Normal deviates in bulk, for noise in every pixel of a long movie. This is Marsaglia's polar method. */
export function fillNormals(values: Float32Array, ...keys: number[]): Float32Array {
  const generator = seededGenerator(keys);
  for (let i = 0; i < values.length; ) {
    const u = generator.next() / 2 ** 31;
    const v = generator.next() / 2 ** 31;
    const square = u * u + v * v;
    if (square >= 1 || square === 0) continue;
    const scale = Math.sqrt((-2 * Math.log(square)) / square);
    values[i++] = u * scale;
    if (i < values.length) values[i++] = v * scale;
  }
  return values;
}

/** The Poisson variate at the same quantile as the normal deviate z. */
export function poissonFromNormal(mean: number, z: number): number {
  // Cornish-Fisher: the normal approximation with the Poisson's skew.
  if (mean > LARGE_MEAN) return Math.max(0, Math.round(mean + Math.sqrt(mean) * z + (z * z - 1) / 6));
  let count = 0;
  let term = Math.exp(-mean);
  for (let rest = normalCdf(z) - term; rest > 0 && term > 1e-15; rest -= term) term *= mean / ++count;
  return count;
}

function seededGenerator(keys: number[]): ReturnType<typeof xoroshiro128plus> {
  let hash = 0x9e3779b9;
  for (const key of keys) {
    hash = Math.imul(hash ^ key, 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 15), 0xc2b2ae35) + 1;
  }
  const generator = xoroshiro128plus(hash | 0);
  // The first outputs still resemble the seed.
  for (let i = 0; i < 16; i++) generator.next();
  return generator;
}
