// The survey's background is smooth, and keeps below any structure. Patches of haze that it misses would be fitted as
// crowds of faint molecules, and the prior would then learn to expect them. What sets haze apart is that it does not blink.
import { gaussian } from '../core/psf.ts';
import type { Noise } from '../core/scene.ts';
import { type Background, withoutBackground } from './background.ts';
import type { StoredFrame } from './stored-frames.ts';

const FEWEST_FRAMES = 12;
/** Two quantiles of a pixel's values over time, and where they lie in deviations if nothing ever lights it. */
const LOW = { share: 0.1, deviations: -1.28 };
const MIDDLE = { share: 0.45, deviations: -0.13 };
/** A pixel whose quantiles lie further apart than this many times the noise's is too often lit to tell. */
const CALM = 1.5;
const SMOOTHINGS_IN_WIDTHS = [4, 1.5];
/** What stands this far above all that is wider than this radius is a bead. */
const BEAD_IN_SIGMAS = 3;
const BEAD_IN_WIDTHS = 2.5;
/** The share of calm pixels nearby at which half of their evidence is taken. */
const DOUBT = 0.1;

/** The light that is always there, beyond `background` and `known`. Zero where molecules leave no pixel dark for a long way. */
export function steadyLight(
  frames: StoredFrame[],
  background: Background,
  known: Float32Array,
  noise: Noise,
  spotWidth: number,
): Float32Array {
  const { width, height } = frames[0];
  const [levels, weights] = [0, 1].map(() => new Float32Array(width * height));
  if (frames.length < FEWEST_FRAMES) return levels;
  const signals = frames.map(
    (frame) => withoutBackground(background, { ...frame, values: new Float32Array(frame.values) }).values,
  );
  const lows = new Float32Array(levels.length);
  const history = new Float32Array(frames.length);
  for (let pixel = 0; pixel < levels.length; pixel++) {
    for (let i = 0; i < history.length; i++) history[i] = signals[i][pixel];
    history.sort();
    const [low, middle] = [LOW, MIDDLE].map(({ share }) => history[Math.floor(share * history.length)]);
    const sigma = Math.sqrt(noise.sigma ** 2 + noise.gain * Math.max(0, low));
    lows[pixel] = low - known[pixel] || 0;
    if (!(middle - low < CALM * (MIDDLE.deviations - LOW.deviations) * sigma)) continue;
    levels[pixel] = low - LOW.deviations * sigma - known[pixel];
    weights[pixel] = 1;
  }
  // A bead does not blink either. It is narrow, and is left to be fitted.
  const broad = [Math.min, Math.max].reduce(
    (values, pick) =>
      filtered(values, width, Math.ceil(BEAD_IN_WIDTHS * spotWidth), (so, value) => pick(so ?? value, value)),
    lows as Float32Array,
  );
  for (let pixel = 0; pixel < levels.length; pixel++)
    if (lows[pixel] - broad[pixel] > BEAD_IN_SIGMAS * noise.sigma) levels[pixel] = weights[pixel] = 0;
  // Under a busy structure no pixel is calm, and the haze there is taken from further around.
  return SMOOTHINGS_IN_WIDTHS.reduce((coarser, smoothing) => {
    const [sums, totals] = [levels, weights].map((values) => smoothed(values, width, smoothing * spotWidth));
    return sums.map((sum, i) => (sum * totals[i] + DOUBT ** 2 * coarser[i]) / (totals[i] ** 2 + DOUBT ** 2));
  }, new Float32Array(levels.length));
}

/** By a Gaussian, with zeros beyond the edges. */
function smoothed(values: Float32Array, width: number, sigma: number): Float32Array {
  const reach = Math.ceil(2.5 * sigma);
  const taps = Array.from(
    { length: 2 * reach + 1 },
    (_, i) => gaussian(i - reach, sigma) / (sigma * Math.sqrt(2 * Math.PI)),
  );
  return filtered(values, width, reach, (sum = 0, value, offset) => sum + taps[offset + reach] * value);
}

/** Folds each pixel's neighbours within `reach` into one value: across, and then down. */
function filtered(
  values: Float32Array,
  width: number,
  reach: number,
  fold: (soFar: number | undefined, value: number, offset: number) => number,
): Float32Array {
  const along = (input: Float32Array, step: number, length: number): Float32Array =>
    input.map((_, pixel) => {
      const place = Math.floor(pixel / step) % length;
      const first = Math.max(-reach, -place);
      let result = fold(undefined, input[pixel + first * step], first);
      for (let i = first + 1; i <= Math.min(reach, length - 1 - place); i++)
        result = fold(result, input[pixel + i * step], i);
      return result;
    });
  return along(along(values, 1, width), width, values.length / width);
}
