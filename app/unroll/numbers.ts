import { significant } from '../../src/core/statistics.ts';
import type { Score } from '../../src/engine/unroll/api.ts';

/** Three digits or all the whole ones, with a true minus sign. */
export function brief(value: number): string {
  const size = Math.abs(value);
  const isExtreme = size >= 1e6 || (size > 0 && size < 1e-3);
  return (isExtreme ? value.toExponential(1) : String(size >= 100 ? Math.round(value) : significant(value))).replace(
    '-',
    '−',
  );
}

export function signed(value: number): string {
  return value < 0 ? brief(value) : `+${brief(value)}`;
}

export function decibels(value: number): string {
  return `${value.toFixed(1).replace('-', '−')} dB`;
}

/** Without a truth, all that can be said is how well the data is explained. */
export function errorOf({ psnr, misfit }: Score): string {
  return psnr === null ? `misfit ${brief(misfit)} σ` : decibels(psnr);
}
