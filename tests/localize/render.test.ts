import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { sum } from '../../src/core/statistics.ts';
import { openStack } from '../../src/formats/open-stack.ts';
import { renderFigure } from '../../src/localize/figure.ts';
import { renderBands, renderTiff } from '../../src/localize/render.ts';
import { blobOf, joined } from '../formats/blobs.ts';
import { tableOf } from './tables.ts';

const FIELD = { width: 40, height: 30, frames: 1, pixelSizeNm: 100 };

test('a point sums to 1 with its own mean and variance, also across bands', () => {
  const field = { ...FIELD, width: 4000, height: 6 };
  const bands = [...renderBands(tableOf({ x: [1234], y: [266], uncertainty: [25] }), field)];
  expect(bands.map(({ length }) => length / 40_000)).toEqual([27, 27, 6]);
  const lit = [];
  let top = 0;
  for (const band of bands) {
    band.forEach((value, i) => {
      if (value > 0) lit.push({ value, x: 10 * (i % 40_000) + 5, y: 10 * (top + Math.floor(i / 40_000)) + 5 });
    });
    top += band.length / 40_000;
  }
  const moment = (of) => sum(lit.map((pixel) => pixel.value * of(pixel)));
  expect(moment(() => 1)).toBeCloseTo(1, 5);
  expect(moment(({ x }) => x)).toBeCloseTo(1234, 1);
  expect(moment(({ y }) => y)).toBeCloseTo(266, 1);
  // Pixels add a twelfth of their area.
  expect(Math.sqrt(moment(({ y }) => (y - 266) ** 2) - 100 / 12)).toBeCloseTo(25, 1);
});

test('the TIFF is calibrated, and holds sharp, unknown, wild and outlying points', async () => {
  const table = tableOf({
    x: [20, 505, 2000, 3000, -900, 100, 0],
    y: [30, 15, 1500, 1000, 100, 1e9, 2000],
    uncertainty: [0, NaN, 1e9, 0.01, 10, 10, 10],
  });
  const stack = await openStack([blobOf('out.tif', await joined(renderTiff(table, FIELD)))]);
  expect(await stack.indexed).toMatchObject({ width: 400, height: 300, sampleType: 'float32' });
  expect(stack.info.pixelSizeNm).toBeCloseTo(10);
  const values = await stack.read({ channel: 0, position: 0 }, 0, 1);
  expect([values[3 * 400 + 2], values[400 + 50]]).toEqual([1, 1]);
  expect(sum(values)).toBeCloseTo(4.5, 4);
});

test('the figure is in colour, with a bar of the labelled length', async () => {
  const png = decode(await renderFigure(tableOf({ x: [2005], y: [1005], uncertainty: [30] }), FIELD));
  const colourAt = (x, y) => [...png.data.subarray(3 * (y * 400 + x), 3 * (y * 400 + x + 1))].join();
  expect([png.width, png.height, colourAt(200, 100), colourAt(300, 20)]).toEqual([400, 300, '252,255,164', '0,0,4']);
  const rowAt = (y) => Array.from({ length: 400 }, (_, x) => (colourAt(x, y) === '255,255,255' ? '#' : ' ')).join('');
  expect(rowAt(290).trim()).toBe('#'.repeat(100));
  // The baseline of "1 µm".
  expect(rowAt(284).trim()).toBe('###        ### # # # #');
});

test('an empty table on a tiny field still gives a figure', async () => {
  const png = decode(await renderFigure(tableOf({ x: [] }), { ...FIELD, width: 1, height: 2 }));
  expect([png.width, png.height, Math.max(...png.data)]).toEqual([10, 20, 4]);
});
