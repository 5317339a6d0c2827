// Empirical Bayes: what the fitted spots say that the prior should have been.
import { clamp, dot, mean, median, quantiles, sum } from '../core/statistics.ts';
import { beadBrightness, type LogNormal, type Spot, type SpotModel, usualBrightness } from './spot-model.ts';

export const FEWEST_SPOTS = 30;
const LEAST_DEVIATION = { width: 0.015, stretch: 0.01, core: 0.08, broad: 0.7 };
const LEAST_BROAD_SHARE = 0.01;
/** Of the broad part against the narrow one, in logarithms. */
const DIMMING = { least: 0.5, most: 1.5 };
const MOST_BROAD_DEVIATION = 1;
const MOST_PAIRS = 0.25;
const MIXTURE_ROUNDS = 30;
/** In widths: within which spots overlap, are fitted together, and count towards each other's density. */
const RADII = { overlap: 2, group: 3.2, density: 5 };
const WIDENING = { least: 0.015, most: 0.04 };

/** An estimate made under a normal prior, with that prior divided out again. */
interface Evidence {
  value: number;
  variance: number;
}

export function learntFrom(
  spots: Spot[],
  model: SpotModel,
  frame: { width: number; height: number },
  surveyedWidth: number,
): SpotModel {
  const sigma = Math.exp(model.width.mean);
  const brightest = 2 * beadBrightness(model);
  const whole = spots.filter(
    ({ x, y, brightness }) =>
      brightness < brightest && Math.min(x, y, frame.width - 1 - x, frame.height - 1 - y) > 1.5 * sigma,
  );
  if (whole.length < FEWEST_SPOTS) return model;
  const counter = neighbourCounter(spots);
  const neighboursWithin = (widths: number): number[] => whole.map((spot) => counter(spot, widths * sigma));
  const crowded = mean(neighboursWithin(RADII.overlap).map((count) => Math.min(count, 1)));
  const fitted = widthFor(whole, model);
  // Fits in a crowd err narrow, as their many positions soak up the width. The survey errs wide, and less.
  const widening = crowded * clamp(Math.log(surveyedWidth) - fitted.mean, WIDENING.least, WIDENING.most);
  return {
    ...model,
    width: { ...fitted, mean: fitted.mean + widening },
    stretch: stretchFor(whole, neighboursWithin(RADII.group), model),
    brightness: mixtureFor(whole, model),
    density: Math.max(mean(neighboursWithin(RADII.density)) / (Math.PI * (RADII.density * sigma) ** 2), 1e-3),
  };
}

function widthFor(spots: Spot[], model: SpotModel): LogNormal {
  // What is much dimmer may be a patch on the model of a brighter spot.
  const sound = spots.filter(({ brightness }) => Math.log(brightness) > usualBrightness(model).mean - 1);
  const evidence = (sound.length < FEWEST_SPOTS ? spots : sound).map(({ width, variances }) =>
    withoutPrior(Math.log(width), variances.width, model.width),
  );
  return normalFor(evidence, Array(evidence.length).fill(1), model.width, LEAST_DEVIATION.width);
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

/**
 * From the spots that stand most alone. Some of those are two molecules, and look stretched, so the deviation is the
 * one under which half of the spots lie within the median distance from the mean.
 */
function stretchFor(spots: Spot[], counts: number[], { stretch, width }: SpotModel): SpotModel['stretch'] {
  const [fewest] = quantiles(counts, [Math.min(1, (2 * FEWEST_SPOTS) / counts.length)]);
  const evidence = spots
    .filter((_, i) => counts[i] <= fewest)
    .map((spot) => {
      // A frame tells a Gaussian's stretch half as well as its log width.
      const variance = 4 * withoutPrior(0, spot.variances.width, width).variance;
      const trust = 1 + variance / stretch.deviation ** 2;
      return { variance, values: stretch.mean.map((centre, axis) => centre + trust * (spot.stretch[axis] - centre)) };
    });
  const [sharp] = quantiles(
    evidence.map(({ variance }) => variance),
    [0.6],
  );
  const told = evidence.filter(({ variance }) => variance <= sharp);
  const chance = 1.5 / Math.sqrt(told.length);
  const centre = [0, 1].map((axis) => median(told.map(({ values }) => values[axis])));
  const scatter = told.map(
    ({ values: [a, b], variance }) => ((a - centre[0]) ** 2 + (b - centre[1]) ** 2) / (2 * Math.LN2) - variance,
  );
  const kept = Math.max(0, 1 - (2 * chance * chance * (sharp + stretch.deviation ** 2)) / (dot(centre, centre) || 1));
  // The most stretched spots were split, and are missing here.
  const variance = 2 * (median(scatter) - chance * sharp);
  return {
    mean: [kept * centre[0], kept * centre[1]],
    deviation: Math.sqrt(Math.max(variance, LEAST_DEVIATION.stretch ** 2)),
  };
}

function responsibilities(parts: SpotModel['brightness'][number][], { value, variance }: Evidence): number[] {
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
  let [narrow, broad] = brightness;
  let pairShare = 0.1;
  for (let round = 0; round < MIXTURE_ROUNDS; round++) {
    // Pairs that the fit took for one molecule are told apart here and left out of the prior, so that it splits them.
    const pairs = { share: pairShare / (1 - pairShare), mean: narrow.mean + Math.LN2, deviation: narrow.deviation };
    const shares = evidence.map((item) => responsibilities([narrow, broad, pairs], item));
    const [ofNarrow, ofBroad, ofPairs] = [0, 1, 2].map((part) => shares.map((all) => all[part]));
    pairShare = Math.min(mean(ofPairs), MOST_PAIRS);
    const broadShare = clamp(sum(ofBroad) / (sum(ofNarrow) + sum(ofBroad)), LEAST_BROAD_SHARE, 0.9);
    narrow = { ...normalFor(evidence, ofNarrow, narrow, LEAST_DEVIATION.core), share: 1 - broadShare };
    const rest = normalFor(evidence, ofBroad, broad, LEAST_DEVIATION.broad);
    // What is brighter than a molecule is several, and what is far dimmer is the model's error. Neither is a kind.
    broad = {
      share: broadShare,
      mean: narrow.mean - clamp(narrow.mean - rest.mean, DIMMING.least, DIMMING.most),
      deviation: Math.min(rest.deviation, MOST_BROAD_DEVIATION),
    };
  }
  return [narrow, broad];
}

/** How many others lie within `radius` of a spot, in its frame. */
function neighbourCounter(spots: Spot[]): (spot: Spot, radius: number) => number {
  const sorted = [...spots].sort((a, b) => a.frame - b.frame || a.y - b.y);
  const places = new Map(sorted.map((spot, place) => [spot, place]));
  return (spot, radius) => {
    let count = 0;
    for (const step of [-1, 1]) {
      for (let i = (places.get(spot) as number) + step; sorted[i]?.frame === spot.frame; i += step) {
        if (Math.abs(sorted[i].y - spot.y) >= radius) break;
        if (Math.hypot(sorted[i].x - spot.x, sorted[i].y - spot.y) < radius) count++;
      }
    }
    return count;
  };
}
