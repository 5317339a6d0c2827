import { uniformFloat32 } from 'pure-rand/distribution/uniformFloat32';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

export interface Random {
  uniform(low?: number, high?: number): number;
  integer(count: number): number;
  normal(): number;
  poisson(mean: number): number;
}

/** An independent stream for each list of integers, such as (seed, frame). */
export function seededRandom(...keys: number[]): Random {
  let hash = 0x9e3779b9;
  for (const key of keys) {
    hash = Math.imul(hash ^ key, 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 15), 0xc2b2ae35) + 1;
  }
  const generator = xoroshiro128plus(hash | 0);
  // The first outputs still resemble the seed.
  for (let i = 0; i < 16; i++) generator.next();

  const uniform = (low = 0, high = 1): number => low + (high - low) * uniformFloat32(generator);
  const normal = (): number => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  const poisson = (mean: number): number => {
    if (mean > 30) {
      // Cornish-Fisher: the normal approximation with the Poisson's skew.
      const z = normal();
      return Math.max(0, Math.round(mean + Math.sqrt(mean) * z + (z * z - 1) / 6));
    }
    let count = 0;
    for (let product = uniform() * Math.exp(mean); product > 1; product *= uniform()) count++;
    return count;
  };
  return { uniform, normal, poisson, integer: (count) => Math.floor(uniform(0, count)) };
}
