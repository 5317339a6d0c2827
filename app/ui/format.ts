import { significant } from '../../src/core/statistics.ts';

/** Whole numbers in full, so that a camera's counts read exactly; others to five digits. */
export function formatValue(value: number): string {
  const size = Math.abs(value);
  if (Number.isInteger(value) && size < 2 ** 24) return String(value);
  return size < 1e-3 || size >= 1e6 ? value.toExponential(3) : String(significant(value, 5));
}

export function formatTime(milliseconds: number): string {
  return milliseconds < 999.5
    ? `${significant(milliseconds, milliseconds < 100 ? 2 : 3)} ms`
    : `${(milliseconds / 1000).toFixed(1)} s`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
