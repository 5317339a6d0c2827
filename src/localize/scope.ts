// A table may cover only some frames and a part of the field. What is measured or drawn from it keeps to those.
import type { Field, Localizations } from '../core/localizations.ts';
import type { Region } from '../core/stack.ts';
import { type Frc, fourierRingCorrelation } from './frc.ts';
import { type Score, scoreLocalizations } from './score.ts';

export interface Scope {
  /** The movie's. */
  name: string;
  field: Field;
  /** Counts from 0. */
  range: { first: number; count: number };
  region: Region | null;
}

/** As if the camera had seen only the region. Rows outside it stay, at places outside the new field. */
export function cropped(table: Localizations, { field, region }: Scope): [Localizations, Field] {
  if (!region) return [table, field];
  const [left, top] = [region.left * field.pixelSizeNm, region.top * field.pixelSizeNm];
  return [
    { ...table, x: table.x.map((x) => x - left), y: table.y.map((y) => y - top) },
    {
      ...field,
      width: Math.min(region.width, field.width - region.left),
      height: Math.min(region.height, field.height - region.top),
    },
  ];
}

/** A truth holds each molecule where it appears, in each frame, so `found` is from before drift and merging. */
export function scoreWithin(found: Localizations, truth: Localizations, scope: Scope): Score {
  return scoreLocalizations(cropped(found, scope)[0], ...cropped(truth, scope), scope.range);
}

export function resolutionWithin(table: Localizations, scope: Scope): Frc {
  return fourierRingCorrelation(...cropped(table, scope));
}
