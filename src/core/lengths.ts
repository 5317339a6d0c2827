import { significant } from './statistics.ts';

export function formatLength(nanometres: number): string {
  if (nanometres >= 1e6) return `${significant(nanometres / 1e6, 4)} mm`;
  return nanometres >= 1e3 ? `${significant(nanometres / 1e3, 4)} µm` : `${significant(nanometres, 4)} nm`;
}

/** To 1, 2 or 5 times a power of ten. */
export function roundedDown(value: number): number {
  const [digits, exponent] = value.toExponential().split('e').map(Number);
  return Number(`${digits >= 5 ? 5 : digits >= 2 ? 2 : 1}e${exponent}`);
}
