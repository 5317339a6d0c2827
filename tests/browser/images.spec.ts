import { AxeBuilder } from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { decode } from 'fast-png';
import { kernelOf } from '../../src/core/psf.ts';
import type { Settings } from '../../src/core/settings.ts';
import { type App, PANELS, test } from './app.ts';
import { distanceFromCommandLine, onDisk } from './command-line.ts';
import { projectFile, settingsFile, type TestFile } from './files.ts';
import { BLURRED, MOTION, PICTURE, pngFile, SHARP, turnedJpeg } from './pictures.ts';

/** The networks are slow on a software adapter, so only the first test shows them. */
async function openWithoutNetworks(app: App, ...files: TestFile[]): Promise<void> {
  await app.downloadExports();
  await app.page.goto('/');
  await app.drop(files[0]);
  await expect(app.panel('PSF')).toContainText('How was this picture blurred?');
  await app.show('BD²N²', 'Wiener');
  await app.show('DRNN', 'Richardson-Lucy');
  await app.drop(...files.slice(1));
}

async function savedSettings(app: App): Promise<Settings> {
  return JSON.parse(String((await app.downloaded(() => app.choose('Save', 'Settings'))).bytes));
}

function errorOf(values: ArrayLike<number>): number {
  return Math.hypot(...Array.from(SHARP, (value, i) => value - values[i]));
}

test('a dropped PNG asks for a PSF, and then every method sharpens it', async ({ app, page }) => {
  await page.goto('/');
  await app.drop(pngFile('shaken.png', BLURRED));
  await expect(app.panel('DRNN')).toContainText('Choose a PSF');
  await expect(page.getByRole('radio', { name: 'Image' })).toBeChecked();
  await expect(app.button('Process picture')).toBeDisabled();
  await expect(page.getByRole('alert')).toHaveCount(0);

  // A PNG has no pixel size, and none is assumed.
  await app.select('Airy');
  await expect(app.field('Pixel size, nm')).toHaveValue('');
  await expect(app.panel('DRNN')).toContainText('Choose a PSF');
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await app.pick('Load truth', pngFile('sharp.png', SHARP));
  await app.select('Motion');
  await expect(app.panel('PSF')).toContainText('5 × 1 px');
  const [blurred, ...methods] = PANELS;
  for (const name of methods) expect(await app.psnr(name), name).toBeGreaterThan((await app.psnr(blurred)) + 2);
  await expect(app.panel('DRNN')).toContainText('Any-PSF model');
  await app.button('Done').click();
  await app.settled();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
});

test('a PSF is drawn with the pointer or the keys, and blurs a sharp picture', async ({ app, page }) => {
  await openWithoutNetworks(app, pngFile('sharp.png', SHARP), settingsFile({ iterations: 30 }));
  await page.getByRole('switch', { name: 'Blur it for me' }).check();
  await expect(page.getByRole('radio', { name: 'Shake' })).toBeChecked();
  for (const name of ['FISTA', 'Wiener', 'Richardson-Lucy']) {
    expect(await app.psnr(name), name).toBeGreaterThan((await app.psnr('Blurred')) + 1);
  }

  // With a truth the menu is taller than the room beside a lower panel's title.
  await app.show('Wiener', 'Truth');
  await expect(app.panel('Truth')).toBeVisible();

  await app.select('Draw');
  const pad = page.getByRole('application', { name: 'Drawing of the PSF' });
  await pad.hover({ position: { x: 30, y: 60 } });
  await page.mouse.down();
  await pad.hover({ position: { x: 60, y: 30 } });
  await page.mouse.up();
  const { psf } = await savedSettings(app);
  const { width, height, values } = kernelOf(psf ?? MOTION);
  // It rises to the right through the origin, wherever on the pad it was drawn.
  const at = (x: number, y: number): number => values[((height >> 1) + y) * width + (width >> 1) + x];
  expect(Math.min(at(-1, 1), at(0, 0), at(1, -1))).toBeGreaterThan(0.03);
  expect(at(2, 2) + at(-2, -2)).toBe(0);

  await app.button('Clear').click();
  for (let step = 0; step < 4; step++) await pad.press('Shift+ArrowDown');
  await expect(app.panel('PSF')).toContainText('3 × 7 px');

  // What means something else for spikes is reset.
  await app.select('Spikes');
  expect(await savedSettings(app)).toMatchObject({ scene: 'spikes', degrade: null, iterations: null });
});

test("a result is saved as PNG and as the command line's TIFF", async ({ app, page }) => {
  const picture = pngFile('shaken.png', BLURRED);
  await openWithoutNetworks(app, picture, settingsFile({ psf: MOTION, iterations: 30 }));
  await app.button('Done').click();
  await expect(app.field('BD²N² layers')).toHaveCount(0);
  await app.settled();
  const automatic = await app.picture('Wiener');
  await app.type('Wiener balance', 0.004);
  await expect.poll(() => app.picture('Wiener')).not.toEqual(automatic);

  const png = await app.downloaded(() => app.choose('Process picture', 'Wiener', 'As PNG'));
  expect(png.name).toBe('shaken-wiener.png');
  expect(decode(png.bytes)).toMatchObject({ ...PICTURE, depth: 8, channels: 1 });
  expect(errorOf(decode(png.bytes).data)).toBeLessThan(0.8 * errorOf(BLURRED));

  const settings = onDisk(await app.downloaded(() => app.choose('Save', 'Settings')));
  for (const name of ['FISTA', 'Wiener']) {
    const ours = await app.downloaded(() => app.choose('Process picture', name, 'As float32 TIFF'));
    const options = [onDisk(picture), '--settings', settings, '--method', name.toLowerCase()];
    expect(await distanceFromCommandLine(ours, options), name).toBeLessThan(1e-4);
  }

  // No two panels are alike.
  await app.show('Blurred', 'Wiener');
  await expect(page.locator('.panel-choice')).toHaveText(['Wiener', 'FISTA', 'Blurred', 'Richardson-Lucy']);
});

test('a colour JPEG is shown upright and in colour', async ({ app, page }) => {
  await openWithoutNetworks(app, turnedJpeg());
  await expect(app.panel('Stack')).toContainText('29 × 45');
  await expect(page.getByRole('combobox', { name: 'Channel' })).toHaveCount(0);
  await app.settled();
  await app.button('Later').click();
  await app.type('Image low', 0);
  await app.type('Image high', 255);

  const stored = decode(projectFile('tests/fixtures/pictures/baseline.png').bytes);
  const upright = { width: stored.height, height: stored.width };
  const [x, y] = [20, 5];
  const first = 3 * ((stored.height - 1 - x) * stored.width + y);
  await expect
    .poll(() => app.colourAt('Blurred', { x, y }, upright))
    .toEqual([...stored.data.subarray(first, first + 3)]);
});
