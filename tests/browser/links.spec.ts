import { readFileSync } from 'node:fs';
import { expect, type Page } from '@playwright/test';
import { test } from './app.ts';
import { MODELS, tiffFile } from './files.ts';
import { canvasesOf, settled, tile } from './lessons.ts';

const STORED = JSON.parse(readFileSync('tests/fixtures/stored/links-v1.json', 'utf8'));
const stored = (about: string): string => `/${STORED.find((link) => link.about === about).fragment}`;

test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

async function copied(page: Page): Promise<string> {
  await page.getByRole('button', { name: 'Copy a link to this' }).click();
  await expect(page.getByText('The link is copied.')).toBeVisible();
  return page.evaluate(() => navigator.clipboard.readText());
}

test('a link to Compare restores its pictures, follows changes, and can be reset', async ({ app, page }) => {
  await page.goto(stored('Compare'));
  await expect(app.panel('Wiener')).toBeVisible();
  await app.settled();
  await expect(app.field('Frame')).toHaveValue('7');
  await expect(app.field('To x')).toHaveValue('40');
  await expect(app.field('FISTA iterations')).toHaveValue('30');

  const [opened, seventh] = [page.url(), await app.picture('Blurred')];
  await app.type('Frame', 9);
  await expect(page).not.toHaveURL(opened);
  // Panels say that they are out of date only after a moment.
  await expect.poll(() => app.picture('Blurred')).not.toEqual(seventh);
  await app.settled();
  const seen = async () => [await app.psnr('FISTA'), await app.picture('FISTA'), await app.picture('Blurred')];
  const [before, link] = [await seen(), await copied(page)];
  expect(page.url()).toBe(link);
  await page.reload();
  await expect(app.field('Frame')).toHaveValue('9');
  await app.settled();
  await expect.poll(seen).toEqual(before);

  await app.button('Start this sample afresh').click();
  await expect(app.panel('DRNN')).toBeVisible();
  await expect(app.field('Frame')).toHaveValue('1');
  await expect(app.field('FISTA iterations')).toHaveValue('200');
  await expect(app.panel('Line profile')).toHaveCount(0);
  await expect(page).not.toHaveURL(link);
});

test('a link to a lesson restores its spikes, seed and prediction, and a bad one changes nothing', async ({
  app,
  page,
}) => {
  await page.goto(stored('Learn'));
  await expect(tile(page, 'Scene')).toContainText('All light: 300');
  await expect(page.locator('.verdict').first()).toContainText('Half as bright');
  await page.getByRole('button', { name: 'Noise buries the trace' }).click();
  await app.button('Just show me').click();
  await app.button('Seed 5').click();
  await settled(page);
  const pictures = async () => (await canvasesOf(page)).filter(({ isPlot }) => !isPlot);
  const [before, link] = [await pictures(), await copied(page)];
  await page.reload();
  await expect(app.button('Seed 6')).toBeVisible();
  await settled(page);
  expect(await pictures()).toEqual(before);

  await page.goto(link.slice(0, -9));
  await expect(page.getByRole('alert')).toHaveText('This link is damaged, or was cut short. It was not followed.');
  await expect(page).toHaveURL(link);
  await settled(page);
  expect(await pictures()).toEqual(before);
});

test('links lead to Unroll, Train and Localize', async ({ app, page }) => {
  await page.goto(stored('Unroll'));
  await expect(page.getByRole('slider', { name: 'Threshold' })).toHaveAttribute('aria-valuenow', '9');
  await page.goto(stored('Train'));
  await expect(app.field('Steps')).toHaveValue('500');
  await expect(app.field('Seed')).toHaveValue('12');
  await page.goto(stored('Localize'));
  await expect(app.field('Line width')).toHaveValue('200');
  await expect(app.panel('FISTA')).toBeVisible();
  await expect(page.locator('.panel')).toHaveCount(2);
  await expect(page.getByText('frames 1 to 4')).toBeVisible();
});

test('a link from a newer version starts afresh, and the user’s files never reach the address', async ({
  app,
  page,
}) => {
  await page.goto('/#v2/compare/abc');
  await expect(page.getByRole('alert')).toContainText('This link is from a newer version of Resolvent.');
  await expect(page.getByRole('heading', { name: 'Simulated STORM movie' })).toBeVisible();

  await app.select('Learn');
  await settled(page);
  await expect(page).toHaveURL(/#v1\/learn\/./);
  await app.drop(await tiffFile('movie.tif'), MODELS.bd2n2, MODELS.drnn);
  await expect(page).toHaveURL('/#v1/compare');
  await expect(app.button('Start this sample afresh')).toBeDisabled();
  await app.button('Copy a link to this').click();
  await expect(page.getByText('Your files never go into a link.')).toBeVisible();
});

test('files that are dropped while a link is being read are not replaced by its sample', async ({ app, page }) => {
  let release = (): void => undefined;
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route('**/compare-link-*.js', (route) => held.then(() => route.continue()));
  await page.goto(stored('Compare'), { waitUntil: 'commit' });
  await app.drop(await tiffFile('movie.tif'), MODELS.bd2n2, MODELS.drnn);
  release();
  await expect(page).toHaveURL('/#v1/compare');
  await expect(page.getByRole('heading', { name: 'movie.tif' })).toBeVisible();
});
