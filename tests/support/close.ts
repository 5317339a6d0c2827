import { expect } from 'vitest';

/** No value may be off by more than `tolerance` times the largest expected one. A NaN fails, as does expecting only zeros. */
export function expectClose(actual, expected, tolerance, what = 'values') {
  expect(actual.length, `length of ${what}`).toBe(expected.length);
  let [error, largest] = [0, 0];
  for (let i = 0; i < expected.length; i++) {
    error = Math.max(error, Math.abs(actual[i] - expected[i]));
    largest = Math.max(largest, Math.abs(expected[i]));
  }
  expect(error / largest, `relative error of ${what}`).toBeLessThanOrEqual(tolerance);
}
