// Seeded inputs. They are float32, so that a shader and its oracle start from the same numbers.
import { kernelOf } from '../../src/core/psf.ts';
import { seededRandom } from '../../src/core/random.ts';

export function randomValues(count, seed, low = -1, high = 1) {
  const random = seededRandom(seed);
  return Float32Array.from({ length: count }, () => random.uniform(low, high));
}

/** Has no symmetry, and is not separable unless it is a single line. */
export function randomPsf(width, height) {
  return { kind: 'measured', width, height, values: Array.from(randomValues(width * height, 101, 0.1, 1)) };
}

/** The outer product of two different lines, neither of them symmetric. */
export function separablePsf(width, height) {
  const [row, column] = [randomValues(width, 102, 0.1, 1), randomValues(height, 103, 0.1, 1)];
  return { kind: 'measured', width, height, values: [...column].flatMap((down) => [...row].map((x) => down * x)) };
}

export const randomKernel = (width, height) => kernelOf(randomPsf(width, height));
export const separableKernel = (width, height) => kernelOf(separablePsf(width, height));

/** BD²N² parameters, different in every layer. The LET's polynomial is negative for small u, as after training. */
export function randomBd2n2Parameters(layerCount) {
  const typical = [1.1, -0.7, 0.5, -0.6, -0.6, Math.log(0.5), 0.5, 0.4];
  return randomValues(8 * layerCount, 104, -0.15, 0.15).map((jitter, i) => typical[i % 8] + jitter);
}

/** A DRNN with these layer sizes. Its hidden units have t of both signs, and zero. */
export function randomDrnnLayers(sizes) {
  return sizes.slice(1).map((outputs, l) => {
    const inputs = sizes[l];
    const linear = l === sizes.length - 2;
    return {
      inputs,
      outputs,
      weight: randomValues(inputs * outputs, 110 + l).map((value) => value * Math.sqrt(2 / inputs)),
      bias: randomValues(outputs, 120 + l, -0.3, 0.3),
      t: randomValues(outputs, 130 + l, 0.1, 0.5).map((size, unit) => (linear ? 0 : size * ((unit % 3) - 1))),
    };
  });
}
