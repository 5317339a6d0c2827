import { expect, type Page } from '@playwright/test';
import { encodeModel, readModelFile } from '../../src/formats/model-file.ts';
import { loseDeviceAt } from '../support/frail-gpu.ts';
import { randomDrnnLayers } from '../support/inputs.ts';
import { type App, test } from './app.ts';
import { decibelsOf, expectAccessible, figure, pixelsOf, settled } from './figures.ts';
import { MODELS, TRUTH, textFile, tiffFile } from './files.ts';

const read = (bytes) => readModelFile(new File([bytes], 'model'));

function entry(page: Page, name: string) {
  return page.getByRole('listitem', { name, exact: true });
}

async function expectRun(page: Page, state: string, steps: string): Promise<void> {
  await expect(page.locator('.run-bar')).toContainText(`${state}Step ${steps}`);
}

async function openTrain(app: App): Promise<void> {
  await app.openMovie();
  await app.select('Train');
}

test('BD²N² is stepped, paused and resumed on pairs, survives a lost device, and goes to Compare', async ({
  app,
  page,
}) => {
  await openTrain(app);
  await app.select('Pairs');
  await app.type('Layers', 4);
  await app.type('Steps', 4);
  await app.button('Start').click();
  await expect(page.getByRole('alert')).toContainText('Open the truth');
  await app.pick('Open a truth…', await tiffFile('truth.tif', TRUTH));
  await expect(page.getByText('Truth: truth.tif')).toBeVisible();

  await app.button('Step').click();
  await expectRun(page, 'Paused', '0 of 4');
  await settled(page);
  const network = figure(page, 'BD²N²');
  const shape = page.getByRole('img', { name: /^Layer 4 / }).locator('polyline');
  const [untrained, picture] = [await decibelsOf(page, 'BD²N²'), await pixelsOf(network)];
  expect(await shape.last().getAttribute('points')).toBe(await shape.first().getAttribute('points'));
  await expect(app.field('Steps')).toBeDisabled();

  await app.button('Step').press('Enter');
  await expectRun(page, 'Paused', '1 of 4');
  await expect(page.getByText(/^about \d+ (s|min) left$/)).toBeVisible();
  await expectAccessible(page);
  await page.workers()[0].evaluate(loseDeviceAt, 5);
  await app.button('Resume').click();
  await expectRun(page, 'Finished', '4 of 4');

  expect(await decibelsOf(page, 'BD²N²')).toBeGreaterThan(untrained + 0.5);
  const trained = await pixelsOf(network);
  expect(trained.levels).not.toEqual(picture.levels);
  expect(
    (await pixelsOf(figure(page, 'Target'))).levels[trained.levels.indexOf(Math.max(...trained.levels))],
  ).toBeGreaterThan(300);
  expect(await shape.last().getAttribute('points')).not.toBe(await shape.first().getAttribute('points'));
  const curves = await page.getByRole('img', { name: /^Squared error/ }).getAttribute('aria-label');
  for (const name of ['Training', 'Held out']) {
    const [, first, last] = curves.match(new RegExp(`${name}: from (\\S+) at 0 to (\\S+) at 4`));
    expect(Number(last)).toBeLessThan(Number(first));
  }

  const shelved = entry(page, 'BD²N² for movie.tif');
  await expect(shelved).toContainText(
    /4 layers, for point sources\. PSF: Gaussian.* 4 steps on movie\.tif and its truth/,
  );
  await shelved.getByRole('button', { name: 'Use' }).click();
  await expect(shelved.getByRole('button', { name: 'Stop using' })).toBeVisible();
  await app.select('Unroll');
  await expect(page.getByRole('heading', { level: 2 })).toContainText('Layer 4 of 4');
});

test('DRNN at a wild rate rolls back and says so, and a run is not discarded unasked', async ({ app, page }) => {
  await openTrain(app);
  await app.select('DRNN');
  await app.select('Pairs');
  await app.pick('Open a truth…', await tiffFile('truth.tif', TRUTH));
  await expect(page.getByText('Truth: truth.tif')).toBeVisible();
  await app.type('Steps', 40);
  await app.type('Learning rate', 100);
  await app.button('Step').click();
  await expectRun(page, 'Paused', '0 of 40');
  const untrained = await decibelsOf(page, 'DRNN');
  await app.button('Step').click();
  await expectRun(page, 'Paused', '2 of 40');
  await expect(page.getByRole('alert')).toContainText('The learning rate is now 10.');
  expect(await decibelsOf(page, 'DRNN')).toBe(untrained);
  await expect(page.getByRole('img', { name: /median t/ })).toHaveCount(4);

  await app.button('Reset').click();
  await expectRun(page, 'Paused', '2 of 40');
  const { bytes } = await app.downloaded(() => app.button('Download').click());
  const model = await read(bytes);
  expect(model).toMatchObject({ method: 'drnn', training: { steps: 2, plannedSteps: 40, rate: 10 } });
  await app.button('Reset').click();
  await expect(page.getByText('Train a network for movie.tif')).toBeVisible();
  await app.button('Reset').click();
  await expect(app.field('Steps')).toHaveValue('24');
});

test('the shelf takes dropped models, outlasts a reload, and loses nothing when storage is full', async ({
  app,
  page,
  context,
  baseURL,
}) => {
  // Room for the small model and not for the large one.
  const devtools = await context.newCDPSession(page);
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(baseURL).origin, quotaSize: 1_000_000 });
  await page.goto('/');
  await app.select('Train');
  await app.drop(textFile('junk.safetensors', 'junk'), MODELS.bd2n2);
  await expect(page.getByText(/junk\.safetensors.*cannot be used/)).toBeVisible();
  await expect(entry(page, 'spikes-bd2n2')).toContainText('20 layers, for point sources');
  await app.field('Name').fill('<b>Mine</b>');
  await app.field('Name').press('Enter');
  const mine = entry(page, '<b>Mine</b>');
  await expect(mine).toBeVisible();
  await expectAccessible(page);

  await page.reload();
  await app.select('Train');
  const large = { ...(await read(MODELS.drnn.bytes)), layers: randomDrnnLayers([121, 600, 600, 9]) };
  await app.pick('Add a model…', { name: 'large.safetensors', bytes: encodeModel(large) });
  await expect(page.getByText(/storage is full/)).toBeVisible();
  await expect(page.getByRole('region', { name: 'Shelf' }).getByRole('listitem')).toHaveCount(1);
  const { bytes } = await app.downloaded(() => mine.getByRole('button', { name: 'Download' }).click());
  expect(await read(bytes)).toEqual(await read(MODELS.bd2n2.bytes));

  await mine.getByRole('button', { name: 'Delete' }).click();
  await expect(mine).toBeVisible();
  page.once('dialog', (dialog) => dialog.accept());
  await mine.getByRole('button', { name: 'Delete' }).click();
  await expect(page.getByText('Finished networks are kept here')).toBeVisible();
});
