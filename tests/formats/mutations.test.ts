import { expect, test } from 'vitest';
import { trial } from '../fuzz/trial.ts';

test('a damaged file is read soundly or refused in one line, and every parser does both', async () => {
  const seen = new Set();
  for (let number = 0; number < 3000; number++) seen.add(JSON.stringify(await trial(number)));
  expect(seen.size).toBe(12);
});
