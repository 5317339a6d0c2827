import { expect } from '@playwright/test';
import { decode } from 'fast-png';
import { PANELS, test } from './app.ts';
import { brightest, frameOf, MOVIE, OBSERVED, TRUTH, tiffFile } from './files.ts';

const observedAt = (frame: number, x: number, y: number): number => frameOf(OBSERVED, frame)[y * MOVIE.width + x];
const spike = brightest(frameOf(TRUTH, 0));

test.beforeEach(({ app }) => app.openMovie());

test("the value under the pointer is the file's, in any frame and under any camera", async ({ app, page }) => {
  await expect(app.panel('Stack')).toContainText('6 frames · 40 × 28 · uint16');
  for (const { x, y } of [{ x: 0, y: 0 }, { x: 39, y: 27 }, spike]) {
    await app.pointAt({ x, y });
    expect(await app.reading('Blurred')).toBe(observedAt(0, x, y));
  }
  await app.type('Frame', 5);
  await expect.poll(() => app.reading('Blurred')).toBe(observedAt(4, spike.x, spike.y));

  // The wheel zooms about the pointer, and a drag takes the pixel along.
  const fitted = await Promise.all(PANELS.map((name) => app.picture(name)));
  await app.pointAt({ x: 22, y: 12 });
  await page.mouse.wheel(0, -300);
  const { x, y } = await app.placeOf({ x: 22, y: 12 });
  await page.mouse.down();
  await page.mouse.move(x + 60, y + 30);
  await page.mouse.up();
  await page.mouse.move(0, 0);
  await expect(page.locator('.reading')).toHaveCount(0);
  await page.mouse.move(x + 60, y + 30);
  await expect(app.panel('Blurred').locator('.reading')).toHaveText(`x 22, y 12 ${observedAt(4, 22, 12)}`);
  for (const [i, name] of PANELS.entries()) expect(await app.picture(name)).not.toEqual(fitted[i]);
  await app.button('Fit the frame').click();
  await expect.poll(() => app.picture('Blurred')).toEqual(fitted[0]);
});

test('the keyboard moves the crosshair, the frame and the profile, and plays', async ({ app, page }) => {
  await page.getByRole('application', { name: 'FISTA image' }).focus();
  for (const key of ['Shift+ArrowRight', 'Shift+ArrowUp', '.', '.', ',', 'p']) await page.keyboard.press(key);
  await expect(app.panel('Blurred').locator('.reading')).toHaveText(`x 21, y 13 ${observedAt(1, 21, 13)}`);

  const { y, value } = brightest(frameOf(OBSERVED, 1));
  for (const [name, typed] of Object.entries({ 'From x': 0, 'From y': y, 'To x': 39, 'To y': y }))
    await app.type(name, typed);
  const legend = app.panel('Line profile').getByRole('listitem');
  await expect(legend).toContainText([`Blurred max ${value},`, 'FISTA', 'BD²N²', 'DRNN']);

  await app.button('Play').press('Enter');
  await expect(app.field('Frame')).not.toHaveValue('2');
  await app.button('Pause').press('Enter');
  await app.pointAt({ x: 5, y: 6 });
  const frame = Number(await app.field('Frame').inputValue()) - 1;
  await expect.poll(() => app.reading('Blurred')).toBe(observedAt(frame, 5, 6));
});

test('a drag draws the profile', async ({ app, page }) => {
  await app.button('Profile').click();
  await expect(app.panel('Line profile').locator('canvas')).toBeVisible();
  await app.pointAt({ x: 7, y: 2 });
  await page.mouse.down();
  await app.pointAt({ x: 7, y: 25 });
  await page.mouse.up();
  const column = Array.from({ length: 24 }, (_, i) => observedAt(0, 7, 2 + i));
  await expect(app.panel('Line profile').getByRole('img')).toHaveAccessibleName(/^Values at 24 points along the line/);
  await expect(app.panel('Line profile')).toContainText(`Blurred max ${Math.max(...column)},`);
});

test('contrast and colour map decide the pixels, on screen and in a PNG', async ({ app, page }) => {
  const value = observedAt(0, spike.x, spike.y);
  await page.getByLabel('Colour map').selectOption('Grey');
  await app.type('Input low', 0);
  await app.type('Input high', 5 * value);
  await expect.poll(() => app.colourAt('Blurred', spike)).toEqual([51, 51, 51]);

  const { name, bytes } = await app.downloaded(() => app.button('Save Blurred as PNG').click());
  const { width, height, data, channels } = decode(bytes);
  const zoom = width / MOVIE.width;
  expect([name, zoom, height]).toEqual(['movie-blurred-frame1.png', 26, 26 * MOVIE.height]);
  expect(data[((spike.y * zoom + 1) * width + spike.x * zoom + 1) * channels]).toBe(51);
  // Only the scale bar is white. Its 1 µm is ten pixels.
  const barRow = Array.from({ length: width }, (_, x) => data[((height - 33) * width + x) * channels]);
  expect(barRow.filter((red) => red === 255)).toHaveLength(10 * zoom);

  await app.button('Reset Input contrast').click();
  await expect.poll(async () => (await app.colourAt('Blurred', spike))[0]).toBeGreaterThan(128);
  const automatic = await app.picture('Blurred');
  await page.getByRole('slider', { name: 'low end Input contrast' }).press('PageUp');
  await expect.poll(() => app.picture('Blurred')).not.toEqual(automatic);
});

test('a truth gives PSNR and the error view, and the residual is small', async ({ app, page }) => {
  await expect(page.getByRole('radio', { name: 'Error' })).toHaveCount(0);
  await app.pick('Load truth', await tiffFile('truth.tif', TRUTH));
  expect(await app.psnr('FISTA')).toBeGreaterThan((await app.psnr('Blurred')) + 3);
  await app.show('Blurred', 'Truth');
  await expect(app.panel('Truth').locator('canvas')).toBeVisible();
  await app.settled();
  const { x, y } = await app.placeOf(spike, 'Truth');
  const readAtSpike = async (label: string): Promise<number> => {
    await expect(app.panel('FISTA')).toContainText(label);
    await page.mouse.move(x, y);
    return app.reading('FISTA');
  };
  const result = await readAtSpike('PSNR');
  expect(await app.reading('Truth')).toBeCloseTo(spike.value, 1);
  expect(result).toBeGreaterThan(spike.value / 2);

  await app.select('Error');
  await expect.poll(() => readAtSpike('Error')).toBeCloseTo(result - spike.value, 1);
  await app.select('Residual');
  await expect.poll(async () => Math.abs(await readAtSpike('Residual'))).toBeLessThan(6 * MOVIE.noise);
});
