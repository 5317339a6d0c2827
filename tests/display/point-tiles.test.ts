import { expect, test } from 'vitest';
import { gaussianPainter } from '../../src/core/normal.ts';
import { seededRandom } from '../../src/core/random.ts';
import { sum } from '../../src/core/statistics.ts';
import { PointTiles } from '../../src/display/point-tiles.ts';
import { indexPoints } from '../../src/localize/point-index.ts';
import { renderBands } from '../../src/localize/render.ts';
import { lineStart } from '../../src/operators/grid.ts';
import { tableOf } from '../localize/tables.ts';
import { useGpu } from '../support/gpu.ts';

const host = useGpu();
/** Three tiles by two on the paper's grid. */
const FIELD = { width: 60, height: 30, frames: 1, pixelSizeNm: 110 };
const wholeAt = (zoom) => ({ width: 60 * zoom, height: 30 * zoom, zoom, centre: { x: 30, y: 15 } });

function scatter(count, uncertainty, margin = -150) {
  const random = seededRandom(5);
  const column = (make) => Array.from({ length: count }, make);
  return tableOf({
    x: column(() => random.uniform(margin, 6600 - margin)),
    y: column(() => random.uniform(margin, 3300 - margin)),
    uncertainty: column((_, row) => uncertainty(random, row)),
  });
}

/** In points to a pixel of the view, as the CPU renders. */
async function read(tiles, camera) {
  const view = tiles.view(host.arena, camera);
  if (!view) return null;
  const { grid, values } = view.shown;
  const padded = await host.read(values);
  const lines = Array.from({ length: grid.height }, (_, y) => [
    ...padded.subarray(lineStart(grid, y)).slice(0, grid.width),
  ]);
  return lines.flat().map((density) => density / camera.zoom ** 2);
}

async function drawn(table, camera) {
  const tiles = new PointTiles(host.gpu, indexPoints(table, FIELD));
  for (const tile of tiles.missing(camera)) await tiles.make(host.job, tile);
  const values = await read(tiles, camera);
  tiles.dispose();
  return values;
}

const onCpu = (table, zoom) => [...renderBands(table, FIELD, zoom)].flatMap((band) => [...band]);
const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

function worstError(values, expected) {
  expect(values.length).toBe(expected.length);
  return largest(values.map((value, i) => value - expected[i])) / largest(expected);
}

test("on the paper's grid it is the CPU's picture: across seams, at the edges, and with odd uncertainties", async () => {
  const odd = [Number.NaN, 0, 1e6];
  const table = scatter(3000, (random, row) => (row < 30 ? odd[row % 3] : 12 * Math.exp(0.6 * random.normal())));
  expect(worstError(await drawn(table, wholeAt(10)), onCpu(table, 10))).toBeLessThan(1e-3);
});

test.each([0.3, 1.5, 3.7, 11])(
  'at a zoom of %d no point is lost, and the picture is close to the exact one',
  async (zoom) => {
    const table = scatter(40_000, (random) => random.uniform(20, 40), 300);
    // A hill, since a sharp edge is blurred by up to a pixel.
    for (const axis of [table.x, table.y])
      axis.set(axis.map((at, row) => (at + axis.at(row - 1) + axis.at(row - 2)) / 3));
    const values = await drawn(table, wholeAt(zoom));
    expect(sum(values) / table.count).toBeCloseTo(1, 3);
    expect(worstError(values, onCpu(table, zoom))).toBeLessThan(0.1);
  },
);

test('far in, each point is a smooth Gaussian of its uncertainty, in its place', async () => {
  const table = tableOf({ x: [2760, 2790, 2700], y: [1380, 1395, 1300], uncertainty: [8, 15, 90] });
  const camera = { width: 200, height: 160, zoom: 190, centre: { x: 25.2, y: 12.6 } };
  const expected = new Float32Array(200 * 160);
  const paint = gaussianPainter(expected, 200, 160);
  for (let row = 0; row < 3; row++) {
    const [x, y, sigma] = [table.x, table.y, table.uncertainty].map((column) => column[row] / 110);
    paint((x - 25.2) * 190 + 100, (y - 12.6) * 190 + 80, sigma * 190, 1);
  }
  expect(worstError(await drawn(table, camera), expected)).toBeLessThan(0.02);
});

test('a pixel holds any number of points', async () => {
  const column = (value) => Array(70_000).fill(value);
  const values = await drawn(tableOf({ x: column(1000), y: column(1000), uncertainty: column(0) }), wholeAt(2.5));
  expect(largest(values)).toBeCloseTo(70_000, 1);
});

test('coarser tiles stand in for missing ones, another table forgets them, and memory stays bounded', async () => {
  const table = scatter(2000, (random) => random.uniform(1, 3));
  const tiles = new PointTiles(host.gpu, indexPoints(table, FIELD));
  expect(await read(tiles, wholeAt(10))).toBeNull();
  for (const tile of tiles.missing(wholeAt(2.5))) await tiles.make(host.job, tile);
  expect(tiles.missing(wholeAt(10))).toHaveLength(6);
  expect(sum(await read(tiles, wholeAt(10)))).toBeGreaterThan(0.9 * sum(onCpu(table, 10)));

  const before = host.gpu.bytesInUse;
  for (let place = 0; place < 500; place++)
    await tiles.make(host.job, { level: -4, column: place % 36, row: Math.floor(place / 36) });
  expect(host.gpu.bytesInUse - before).toBeLessThanOrEqual(64 * 2 ** 20);

  for (const tile of tiles.missing(wholeAt(2.5))) await tiles.make(host.job, tile);
  tiles.show(indexPoints(table, FIELD));
  expect(await read(tiles, wholeAt(2.5))).toBeNull();
  tiles.dispose();
});
