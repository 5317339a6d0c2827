import { expect, test } from 'vitest';
import { scoreLocalizations } from '../../src/localize/score.ts';
import { publicTable, tableOf } from './tables.ts';

const field = { width: 32, height: 40, frames: 500, pixelSizeNm: 100 };

// In frame 0, the second point is closer to the first molecule, which leaves the first point with none in reach.
const found = tableOf({ frame: [0, 0, 0, 1, 2], x: [900, 1030, 440, 2000, 1000], y: [1000, 1000, 1000, 3500, 1000] });
const truth = tableOf({ frame: [0, 0, 1, 1, 3], x: [1000, 1200, 2060, 2760, 1000], y: [1000, 1000, 3420, 1000, 1000] });

test('the closest pair is matched first, within a frame and away from the edge', () => {
  const score = scoreLocalizations(found, truth, field);
  expect(score).toMatchObject({ truePositives: 2, falsePositives: 2, falseNegatives: 2 });
  expect(score.jaccard).toBeCloseTo(100 / 3);
  expect(score.jaccardAt50Nm).toBeCloseTo(100 / 7);
  expect(score.rmseNm).toBeCloseTo(73.824, 2);
  expect(score.efficiency).toBeCloseTo(0.529, 2);
  expect([[...score.pairs.found], [...score.pairs.truth]].join(' ')).toBe('1,3 0,2');
});

test('a range of frames is scored alone', () => {
  expect(scoreLocalizations(found, truth, field, { first: 1, count: 1 })).toMatchObject({ jaccard: 100, rmseNm: 100 });
  expect(scoreLocalizations(found, truth, field, { first: 2, count: 2 })).toMatchObject({ jaccard: 0, rmseNm: NaN });
});

test.skipIf(!process.env.RESOLVENT_DATA)("Picasso's score on nairr-dense (set RESOLVENT_DATA)", async () => {
  const [picasso, molecules] = [
    await publicTable('nairr-dense/picasso.csv'),
    await publicTable('nairr-dense/truth.csv'),
  ];
  const { jaccard, rmseNm } = scoreLocalizations(picasso, molecules, { ...field, height: 32 });
  expect([jaccard.toFixed(2), rmseNm.toFixed(2)]).toEqual(['48.99', '54.15']);
});
