import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { AxeBuilder } from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { decode } from 'fast-png';
import { rowsOfFrames } from '../../src/core/localizations.ts';
import { seededRandom } from '../../src/core/random.ts';
import { sum } from '../../src/core/statistics.ts';
import { readLocalizationsCsv } from '../../src/formats/table/read-csv.ts';
import { blinkingFiles, SMALL } from '../localize/blinking-files.ts';
import { type App, test } from './app.ts';
import { onDisk } from './command-line.ts';
import { readTiff, textFile, tiffFile } from './files.ts';

const settled = (app: App) => expect(app.page.locator('.localize [aria-busy=true]')).toHaveCount(0);
const unfold = (app: App, title: string) => app.page.locator('summary', { hasText: title }).click();
const openTab = (app: App, name: string) => app.page.getByRole('tab', { name }).click();
const exported = (app: App, item: string) => app.downloaded(() => app.choose('Export', item));
const tableIn = async ({ name, bytes }) => (await readLocalizationsCsv(new File([bytes], name))).table;
const numberIn = async (locator, pattern) => Number((await locator.textContent()).match(pattern)[1].replace(',', ''));
const shownPoints = (app: App) => numberIn(app.panel('FISTA').locator('header'), /([\d,]+) point/);
/** For `placeOf`, which takes the number of a pixel. */
const atNm = (x: number, y: number) => ({ x: x / 100 - 0.5, y: y / 100 - 0.5 });

async function expectAccessible({ page }: App): Promise<void> {
  await page.mouse.move(0, 0);
  await expect(page.getByRole('tooltip')).toHaveCount(0);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
}

async function dragBetween(app: App, from, to): Promise<void> {
  const [start, end] = [await app.placeOf(from, 'FISTA', SMALL), await app.placeOf(to, 'FISTA', SMALL)];
  await app.page.mouse.move(start.x, start.y);
  await app.page.mouse.down();
  await app.page.mouse.move(end.x, end.y, { steps: 2 });
  await app.page.mouse.up();
}

async function localized(app: App): Promise<void> {
  await app.button('Localize').click();
  await expect(app.button('Done')).toBeVisible();
  await expect(app.button('Export')).toBeEnabled();
  await settled(app);
}

test('a movie becomes a table and a figure, and the command line gives the same table', async ({ app, page }) => {
  const { movie, truth, molecules } = await blinkingFiles({}, [5]);
  await app.downloadExports();
  await page.goto('/');
  await app.drop(movie, truth);

  await test.step('the pixel size is asked for, and the rest is calibrated', async () => {
    await expect(app.panel('Movie')).toContainText('Not in the file');
    await expect(app.button('Localize')).toBeDisabled();
    await app.select('FISTA');
    await app.type('Pixel size, nm', 100);
    await expect(app.panel('Calibration')).toContainText('Photon counts rest on an assumption');
    await unfold(app, 'Calibration');
    expect(Number(await app.field('Spot σ, px').inputValue())).toBeCloseTo(SMALL.sigmaNm / 100, 1);
    await unfold(app, 'Calibration');
  });

  await test.step("a frame's preview marks its molecules, and leaves only noise", async () => {
    await app.select('Preview a frame');
    await expect(app.panel('Residual')).toContainText('RMS');
    await settled(app);
    expect(Math.abs((await numberIn(app.panel('Residual'), /RMS ([\d.]+)/)) - 1)).toBeLessThan(0.2);
    const { end } = rowsOfFrames(molecules, 0);
    await expect(app.panel('Detections')).toContainText(`${end} spot`);
    expect(await app.colourAt('Model', atNm(molecules.x[0], molecules.y[0]), SMALL)).not.toEqual([0, 0, 4]);
    await expectAccessible(app);
  });

  await localized(app);
  const found = await tableIn(await exported(app, 'ThunderSTORM CSV'));

  await test.step('the picture is lit where the rows are, and they score well', async () => {
    await expect(app.panel('Run')).toContainText(`Found ${found.count} localizations in 24 frames`);
    await expect(app.panel('Run')).toContainText('1 bad frame');
    for (const row of [0, found.count - 1]) {
      const colour = await app.colourAt('FISTA', atNm(found.x[row], found.y[row]), SMALL);
      expect(sum(colour)).toBeGreaterThan(60);
    }
    expect((await app.picture('FISTA')).lit).toBeLessThan(0.02);
    expect((await app.picture('Widefield')).lit).toBeGreaterThan(0.2);
    const cells = page.getByRole('row', { name: /^FISTA/ }).getByRole('cell');
    await expect(cells).toHaveCount(8);
    expect(Number(await cells.nth(1).textContent())).toBeGreaterThan(80);
    await expectAccessible(app);
  });

  await test.step('a profile across one point is as wide as its uncertainty', async () => {
    const isAlone = (x, row) =>
      found.x.every((other, i) => i === row || Math.hypot(other - x, found.y[i] - found.y[row]) > 150);
    const row = found.x.findIndex((x, i) => x > 200 && isAlone(x, i));
    await openTab(app, 'Line profile');
    await dragBetween(app, atNm(found.x[row] - 80, found.y[row]), atNm(found.x[row] + 80, found.y[row]));
    const legend = page.getByText(/FISTA: FWHM .* \(1 point\)/);
    await expect(legend).toBeVisible();
    await settled(app);
    expect((await numberIn(legend, /FWHM ([\d.]+)/)) / (2.355 * found.uncertainty[row])).toBeCloseTo(1, 1);
  });

  await test.step('a filter changes the picture, and taking it off brings the picture back', async () => {
    await openTab(app, 'Filters');
    const before = await app.picture('FISTA');
    await app.type('x at most', 1200);
    await expect.poll(() => shownPoints(app)).toBe(found.x.filter((x) => x <= 1200).length);
    await settled(app);
    expect((await app.picture('FISTA')).lit).toBeLessThan(before.lit);
    await expectAccessible(app);
    await app.button('Remove the filter on x').click();
    await expect.poll(() => app.picture('FISTA')).toEqual(before);
  });

  await test.step('too little data for drift is said plainly, and the other tabs have their figures', async () => {
    await page.getByRole('switch', { name: 'Correct drift' }).check();
    await expect(page.getByRole('tabpanel')).toContainText('too little data to correct drift');
    await app.button('Light theme').click();
    await openTab(app, 'Resolution');
    await expect(page.getByRole('tabpanel')).toContainText('at least 200 localizations');
    await openTab(app, 'Counts per frame');
    expect(await numberIn(page.getByRole('tabpanel'), /FISTA: ([\d.]+) a frame/)).toBeCloseTo(found.count / 24, 1);
    await openTab(app, 'Rows and columns');
    expect(Number(await page.getByRole('cell').nth(2).textContent())).toBeCloseTo(found.x[0], 0);
    await expectAccessible(app);
  });

  await test.step('pictures and the Picasso files are exported', async () => {
    const { info, values } = await readTiff((await exported(app, 'Float TIFF')).bytes);
    expect([info.width, info.height, info.pixelSizeNm]).toEqual([240, 200, expect.closeTo(10, 3)]);
    expect(sum(values) / found.count).toBeCloseTo(1, 1);
    expect(decode((await exported(app, 'PNG figure')).bytes).width).toBe(240);
    expect(decode((await exported(app, 'Side by side')).bytes).width).toBeGreaterThan(3 * 1200);
    const downloads = [];
    page.on('download', (download) => downloads.push(download));
    await app.choose('Export', 'Picasso HDF5');
    await expect
      .poll(() => downloads.map((one) => one.suggestedFilename()))
      .toEqual(['movie-fista.hdf5', 'movie-fista.yaml']);
    expect(readFileSync(await downloads[0].path(), 'latin1').slice(1, 4)).toBe('HDF');
    expect(readFileSync(await downloads[1].path(), 'utf8')).toContain('Pixelsize: 100');
  });

  await test.step('a region is drawn, and a table for other settings says so', async () => {
    await unfold(app, 'Options');
    await app.type('Last frame', 16);
    await app.button('Draw on the picture').click();
    await dragBetween(app, { x: 2, y: 1 }, { x: 20, y: 17 });
    await expect(app.field('Region width')).toHaveValue('19');
    await expect(app.panel('FISTA')).toContainText('Found with other settings');
    await localized(app);
  });

  await test.step('an unsaved table is not dropped without a question', async () => {
    const asked = page.waitForEvent('dialog').then(async (dialog) => (await dialog.dismiss()) ?? dialog.message());
    await app.choose('Samples', 'Spikes');
    expect(await asked).toMatch(/not saved \d+ localizations/);
  });

  await test.step('the command line agrees', async () => {
    await page.getByRole('switch', { name: 'Merge blinks' }).check();
    await openTab(app, 'Filters');
    await app.type('frame at least', 3);
    await expect(app.panel('Table')).toContainText('kept');
    await settled(app);
    const ours = await tableIn(await exported(app, 'ThunderSTORM CSV'));
    const settings = onDisk(await exported(app, 'Settings of this table'));
    const output = test.info().outputPath('out.csv');
    const command = ['dist/cli/resolvent.js', 'localize', onDisk(movie), '--settings', settings, '-o', output];
    execFileSync('node', command, { stdio: 'pipe' });
    const theirs = await tableIn({ name: 'out.csv', bytes: readFileSync(output) });
    expect(ours.count).toBeGreaterThan(10);
    expect([ours.frame, ours.detections]).toEqual([theirs.frame, theirs.detections]);
    expect([Math.min(...ours.frame) >= 2, Math.max(...ours.frame) < 16, Math.min(...ours.x) >= 200]).not.toContain(
      false,
    );
    // The two may run on different adapters.
    for (const column of ['x', 'y', 'uncertainty'])
      expect([...ours[column]]).toEqual([...theirs[column]].map((value) => expect.closeTo(value, 0)));
  });
});

test('dark frames and presets settle the camera, and bad files change nothing', async ({ app, page }) => {
  const { movie, truth } = await blinkingFiles({ frames: 6 });
  const random = seededRandom(1);
  const counts = Uint16Array.from({ length: 24 * 20 * 8 }, () => Math.round(100 + 2 * random.normal()));
  const dark = await tiffFile('dark.tif', counts, { ...SMALL, frames: 8 });
  await page.goto('/');
  await app.drop(movie, truth);
  await app.type('Pixel size, nm', 130);
  await unfold(app, 'Camera');
  await app.pick('Load dark frames', movie);
  await expect(page.getByRole('alert')).toContainText('these are not dark frames');
  await app.drop(textFile('notes.csv', 'a,b\n1,2\n'));
  await expect(page.getByRole('alert').last()).toContainText('notes.csv');
  await expect(page.getByRole('tabpanel')).toContainText('Truth: truth.csv');

  await app.pick('Load dark frames', dark);
  await page.getByLabel('Kind').selectOption('sCMOS or CCD');
  await expect(app.panel('Calibration')).toContainText('measured in dark.tif');
  await app.type('Gain, counts a photon', 1.25);
  await expect(app.panel('Calibration')).not.toContainText('rest on an assumption');
  expect(Number(await app.field('Offset, counts').inputValue())).toBeCloseTo(100, 0);
  await app.field('Name of the preset').fill('<b>Left</b> port');
  await app.button('Save preset').click();
  await expectAccessible(app);

  // A preset that cannot be read stays as it is stored.
  await page.evaluate(() => {
    const stored = JSON.parse(localStorage['resolvent-cameras']);
    stored.state.presets.push({ name: 'Later', lens: 1 });
    localStorage['resolvent-cameras'] = JSON.stringify(stored);
  });
  await page.goto('about:blank');
  await page.goto('/');
  await app.drop(movie, truth);
  await unfold(app, 'Camera');
  await app.button('Use the preset <b>Left</b> port').click();
  await expect(app.field('Gain, counts a photon')).toHaveValue('1.25');
  await expect(app.field('Pixel size, nm')).toHaveValue('130');
  await app.button('Remove the preset <b>Left</b> port').click();
  expect(JSON.parse(await page.evaluate(() => localStorage['resolvent-cameras']))).toEqual({
    version: 1,
    state: { presets: [{ name: 'Later', lens: 1 }] },
  });
});
