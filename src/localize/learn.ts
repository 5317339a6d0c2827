// Empirical Bayes: what the fitted spots say that the prior should have been.
import { clamp, mean, sum } from '../core/statistics.ts';
import type { LogNormal, Spot, SpotModel } from './spot-model.ts';

const FEWEST_SPOTS = 30;
const LEAST_DEVIATION = { width: 0.015, core: 0.08, broad: 0.7 };
const LEAST_BROAD_SHARE = 0.01;
const MIXTURE_ROUNDS = 30;
/** Spots this many widths apart count towards each other's density. */
const NEIGHBOURHOOD = 5;

/** An estimate made under a normal prior, with that prior divided out again. */
interface Evidence {
  value: number;
  variance: number;
}

export function learntFrom(spots: Spot[], model: SpotModel, frame: { width: number; height: number }): SpotModel {
  const reach = 1.5 * Math.exp(model.width.mean);
  const whole = spots.filter(({ x, y }) => Math.min(x, y, frame.width - 1 - x, frame.height - 1 - y) > reach);
  if (whole.length < FEWEST_SPOTS) return model;
  const widths = whole.map(({ width, variances }) => withoutPrior(Math.log(width), variances.width, model.width));
  return {
    ...model,
    width: normalFor(
      widths,
      widths.map(() => 1),
      model.width,
      LEAST_DEVIATION.width,
    ),
    brightness: mixtureFor(whole, model),
    density: densityAround(whole, spots, NEIGHBOURHOOD * Math.exp(model.width.mean)),
  };
}

function withoutPrior(value: number, variance: number, prior: LogNormal): Evidence {
  const precision = Math.max(1 / variance - 1 / prior.deviation ** 2, 0.02 / variance);
  return { value: prior.mean + (value - prior.mean) / variance / precision, variance: 1 / precision };
}

/** One step of Fisher scoring for the normal distribution that noisy values were drawn from. */
function normalFor(evidence: Evidence[], shares: number[], start: LogNormal, leastDeviation: number): LogNormal {
  const weights = evidence.map(({ variance }) => 1 / (variance + start.deviation ** 2));
  const average = (power: number, term: (item: Evidence) => number): number =>
    sum(evidence.map((item, i) => shares[i] * weights[i] ** power * term(item))) /
    sum(weights.map((weight, i) => shares[i] * weight ** power));
  const centre = average(1, ({ value }) => value);
  // A few spots that are not what they seem must not widen it.
  const spread = average(
    2,
    ({ value, variance }) => Math.min((value - centre) ** 2, 9 * (variance + start.deviation ** 2)) - variance,
  );
  return Number.isFinite(centre + spread)
    ? { mean: centre, deviation: Math.sqrt(Math.max(spread, leastDeviation ** 2)) }
    : start;
}

function responsibilities(parts: SpotModel['brightness'], { value, variance }: Evidence): number[] {
  const odds = parts.map(({ share, mean: centre, deviation }) => {
    const total = variance + deviation ** 2;
    return (share / Math.sqrt(total)) * Math.exp((-0.5 * (value - centre) ** 2) / total) + 1e-300;
  });
  return odds.map((odd) => odd / sum(odds));
}

function mixtureFor(spots: Spot[], { brightness }: SpotModel): SpotModel['brightness'] {
  const evidence = spots.map(({ brightness: own, variances }) => {
    const value = Math.log(own);
    // The fit saw the mixture as this one normal distribution.
    const precisions = responsibilities(brightness, { value, variance: 0 }).map(
      (share, k) => share / brightness[k].deviation ** 2,
    );
    const centre = sum(precisions.map((precision, k) => precision * brightness[k].mean)) / sum(precisions);
    return withoutPrior(value, variances.brightness, { mean: centre, deviation: 1 / Math.sqrt(sum(precisions)) });
  });
  let parts = brightness;
  for (let round = 0; round < MIXTURE_ROUNDS; round++) {
    const shares = evidence.map((item) => responsibilities(parts, item));
    const broadShare = clamp(mean(shares.map(([, broad]) => broad)), LEAST_BROAD_SHARE, 0.9);
    parts = parts.map((part, k) => ({
      ...normalFor(
        evidence,
        shares.map((pair) => pair[k]),
        part,
        k === 0 ? LEAST_DEVIATION.core : LEAST_DEVIATION.broad,
      ),
      share: k === 0 ? 1 - broadShare : broadShare,
    })) as SpotModel['brightness'];
  }
  return parts;
}

function densityAround(some: Spot[], all: Spot[], radius: number): number {
  const byFrame = new Map<number, Spot[]>();
  for (const spot of all) byFrame.get(spot.frame)?.push(spot) ?? byFrame.set(spot.frame, [spot]);
  const every = Math.ceil(some.length / 2000);
  const counts = some
    .filter((_, i) => i % every === 0)
    .map(
      ({ frame, x, y }) =>
        (byFrame.get(frame) ?? []).filter((other) => Math.hypot(other.x - x, other.y - y) < radius).length - 1,
    );
  return Math.max(mean(counts) / (Math.PI * radius * radius), 1e-3);
}
