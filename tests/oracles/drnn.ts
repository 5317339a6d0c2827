// The dual-pathway rectifier network (Zhang, Xue and Zhang 2017).
import { dot } from './algebra.ts';

/** Hidden units follow equation 2, and the output layer is linear. */
export function network(layers, patch) {
  return layers.reduce(
    (input, { inputs, outputs, weight, bias, t }, l) =>
      Float64Array.from({ length: outputs }, (_, unit) => {
        const x = dot(weight.subarray(unit * inputs, (unit + 1) * inputs), input) + bias[unit];
        return l === layers.length - 1 ? x : Math.max(0, x + t[unit]) - Math.max(0, -x + t[unit]);
      }),
    patch,
  );
}

/** Reflects as often as it takes, repeating the edge pixel: … 1 0 | 0 1 2 | 2 1 … */
function mirror(place, size) {
  if (place < 0) return mirror(-1 - place, size);
  return place < size ? place : mirror(2 * size - 1 - place, size);
}

/** A square window of one frame, which is mirrored at its borders. */
export function windowOf({ width, height }, frame, left, top, size) {
  return Float64Array.from(
    { length: size * size },
    (_, i) => frame[mirror(top + Math.floor(i / size), height) * width + mirror(left + (i % size), width)],
  );
}

/** Blocks start at 0 and go on until one reaches the far edge. */
function blockStarts(size, block, stride) {
  const starts = [0];
  while (starts.at(-1) + block < size) starts.push(starts.at(-1) + stride);
  return starts;
}

/** Section 3.3: each block is put in its place, and overlaps are averaged with a Gaussian weight, σ 2.5 in 11. */
export function restoreFrame(layers, shape, frame, stride) {
  const [patch, block] = [layers[0].inputs, layers.at(-1).outputs].map(Math.sqrt);
  const [reach, centre, sigma] = [(patch - block) / 2, (block - 1) / 2, (2.5 * block) / 11];
  const [sums, weights] = [new Float64Array(frame.length), new Float64Array(frame.length)];
  for (const top of blockStarts(shape.height, block, stride)) {
    for (const left of blockStarts(shape.width, block, stride)) {
      const restored = network(layers, windowOf(shape, frame, left - reach, top - reach, patch));
      for (let y = 0; y < Math.min(block, shape.height - top); y++) {
        for (let x = 0; x < Math.min(block, shape.width - left); x++) {
          const weight = Math.exp(-((x - centre) ** 2 + (y - centre) ** 2) / (2 * sigma ** 2));
          sums[(top + y) * shape.width + left + x] += weight * restored[y * block + x];
          weights[(top + y) * shape.width + left + x] += weight;
        }
      }
    }
  }
  return sums.map((sum, i) => sum / weights[i]);
}
