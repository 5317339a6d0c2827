// A localization movie with the faults of a real one, and its truth.
import {
  allocateLocalizations,
  concatenateLocalizations,
  type Drift,
  type Localizations,
} from '../../core/localizations.ts';
import { gaussianPainter } from '../../core/normal.ts';
import type { PixelSource } from '../../core/stack.ts';
import { lazySource } from '../lazy-source.ts';
import { airyPainter } from './airy-spot.ts';
import { simulatedDrift } from './drift.ts';
import { hazeOf } from './haze.ts';
import { type LitMolecule, litMolecules } from './molecules.ts';
import { sensorOf } from './sensor.ts';
import type { BlinkingSpec } from './spec.ts';

export interface BlinkingMovie {
  /** Frames of uint16 counts, each made when it is read. */
  source: PixelSource;
  /**
   * Every molecule that is lit inside the field, however briefly, where it appears: drift is included. `intensity` and
   * `offset` are expected photons, and `bkgstd` and `uncertainty` are 0. It covers the whole movie unless told.
   */
  truth(first?: number, count?: number): Localizations;
  drift: Drift;
}

export function blinkingMovie(spec: BlinkingSpec, name = 'blinking'): BlinkingMovie {
  const { width, height, frames, pixelSizeNm } = spec;
  const [drift, lit, haze, record] = [simulatedDrift(spec), litMolecules(spec), hazeOf(spec), sensorOf(spec)];
  const moleculesIn = (frame: number): LitMolecule[] =>
    lit(frame).map((molecule) => ({ ...molecule, x: molecule.x + drift.x[frame], y: molecule.y + drift.y[frame] }));

  const light = new Float32Array(width * height);
  const paint = (spec.spot === 'airy' ? airyPainter : gaussianPainter)(light, width, height);
  function expose(frame: number, counts: Uint16Array): void {
    const { even, cloudy, clouds } = haze(frame);
    for (let i = 0; i < light.length; i++) light[i] = even + cloudy * clouds[i];
    for (const { x, y, sigma, stretch, photons } of moleculesIn(frame)) {
      paint(x / pixelSizeNm, y / pixelSizeNm, (sigma * stretch) / pixelSizeNm, photons, sigma / stretch / pixelSizeNm);
    }
    record(frame, light, counts);
  }

  function truthOf(frame: number): Localizations {
    const inside = moleculesIn(frame).filter(
      ({ x, y }) => x >= 0 && x < width * pixelSizeNm && y >= 0 && y < height * pixelSizeNm,
    );
    const { even, cloudy, clouds } = haze(frame);
    const table = allocateLocalizations(inside.length);
    table.frame.fill(frame);
    for (const [row, { x, y, sigma, photons }] of inside.entries()) {
      table.x[row] = x;
      table.y[row] = y;
      table.sigma[row] = sigma;
      table.intensity[row] = photons;
      table.offset[row] = even + cloudy * clouds[Math.floor(y / pixelSizeNm) * width + Math.floor(x / pixelSizeNm)];
    }
    return table;
  }

  return {
    source: lazySource({ name, width, height, frames, sampleType: 'uint16', pixelSizeNm }, (first, count) => {
      const counts = new Uint16Array(count * light.length);
      for (let i = 0; i < count; i++) expose(first + i, counts.subarray(i * light.length));
      return counts;
    }),
    truth: (first = 0, count = frames - first) =>
      concatenateLocalizations(Array.from({ length: count }, (_, i) => truthOf(first + i))),
    drift,
  };
}
