import {
  allocateLocalizations,
  concatenateLocalizations,
  type Drift,
  type Field,
  filterRows,
  type Localizations,
} from '../src/core/localizations.ts';
import { seededRandom } from '../src/core/random.ts';
import { mean } from '../src/core/statistics.ts';

/**
 * What a localizer might make of a truth table. It misses faint rows and a fifth of the rest, errs by `errorNm` along
 * each axis at 3,000 photons and more with fewer, and adds one false point to every ten.
 */
export function observed(truth: Localizations, field: Field, errorNm: number, seed: number): Localizations {
  const random = seededRandom(seed, 99);
  const found = filterRows(truth, (row) => truth.intensity[row] > 300 && random.uniform() > 0.2);
  for (let row = 0; row < found.count; row++) {
    found.uncertainty[row] = errorNm * Math.sqrt(3000 / found.intensity[row]);
    found.x[row] += found.uncertainty[row] * random.normal();
    found.y[row] += found.uncertainty[row] * random.normal();
  }
  const invented = allocateLocalizations(Math.round(found.count / 10));
  invented.uncertainty.fill(3 * errorNm);
  for (let row = 0; row < invented.count; row++) {
    invented.frame[row] = random.integer(field.frames);
    invented.x[row] = random.uniform(0, field.width * field.pixelSizeNm);
    invented.y[row] = random.uniform(0, field.height * field.pixelSizeNm);
  }
  return concatenateLocalizations([found, invented]);
}

/** The RMS distance between two curves: as they are, and without their mean offset, which blurs nothing. */
export function driftError(found: Drift, truth: Drift): { anchored: number; centred: number } {
  const errors = [found.x.map((x, i) => x - truth.x[i]), found.y.map((y, i) => y - truth.y[i])];
  const squared = errors.reduce((total, axis) => total + mean(axis.map((error) => error * error)), 0);
  return { anchored: Math.sqrt(squared), centred: Math.sqrt(squared - mean(errors[0]) ** 2 - mean(errors[1]) ** 2) };
}
