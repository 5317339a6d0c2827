import { expect, type Page } from '@playwright/test';
import { loseDeviceAt } from '../support/frail-gpu.ts';
import { type App, test } from './app.ts';
import { decibelsOf, expectAccessible, figure, numbersIn, pixelsOf, settled } from './figures.ts';
import { BACKGROUND, brightest, frameOf, MODELS, MOVIE, OBSERVED, TRUTH, tiffFile } from './files.ts';

const METHODS = ['ISTA', 'FISTA', 'BD²N²'];
const SOURCE = brightest(frameOf(TRUTH, 0));

/** The test movie with its truth. It is smaller than an excerpt, so it is shown whole. */
async function unrollMovie(app: App, view: string): Promise<void> {
  await app.openMovie();
  await app.pick('Load truth', await tiffFile('truth.tif', TRUTH));
  await expect(app.panel('Stack')).toContainText('truth.tif');
  await app.select('Unroll');
  await app.select(view);
  await settled(app.page);
}

async function expectLayer(page: Page, layer: number): Promise<void> {
  await expect(page.getByRole('slider', { name: 'Layer', exact: true })).toHaveValue(String(layer));
}

async function placeOf(page: Page, name: string, { x, y }): Promise<[number, number]> {
  const box = await figure(page, name).locator('canvas').boundingBox();
  return [box.x + ((x + 0.5) * box.width) / MOVIE.width, box.y + ((y + 0.5) * box.height) / MOVIE.height];
}

test('the layers are scrubbed, stepped and played in lockstep, without the GPU', async ({ app, page }) => {
  await unrollMovie(app, 'Layers');
  const submits = await page.workers()[0].evaluateHandle(() => {
    const [counter, { submit }] = [{ count: 0 }, GPUQueue.prototype];
    GPUQueue.prototype.submit = function (buffers) {
      counter.count++;
      return submit.call(this, buffers);
    };
    return counter;
  });
  const scores = () => Promise.all(METHODS.map((name) => decibelsOf(page, name)));

  await page.keyboard.press('Home');
  await expectLayer(page, 0);
  const start = await scores();
  expect(new Set(start).size).toBe(1);
  for (const name of METHODS) expect(new Set((await pixelsOf(figure(page, name))).levels).size).toBe(1);

  // FISTA's first momentum is zero, so it parts from ISTA only in the third layer.
  await page.keyboard.press('ArrowRight');
  await app.button('Next layer').click();
  await expectLayer(page, 2);
  expect(await pixelsOf(figure(page, 'FISTA'))).toEqual(await pixelsOf(figure(page, 'ISTA')));

  const strip = await page.locator('.strip-layers').boundingBox();
  await page.mouse.move(strip.x + 5, strip.y + strip.height / 2);
  await page.mouse.down();
  await page.mouse.move(strip.x + (17.5 / 21) * strip.width, strip.y, { steps: 6 });
  await page.mouse.up();
  await expectLayer(page, 17);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await expect(page.locator('.strip-cursor')).toHaveCSS('transition-duration', '0s');
  await app.button('Play').click();
  await expectLayer(page, 20);
  await expect(app.button('Play')).toBeVisible();

  const [ista, fista] = await scores();
  expect(ista).toBeGreaterThan(start[0] + 1);
  expect(fista).toBeGreaterThan(ista + 1);
  const { levels } = await pixelsOf(figure(page, 'FISTA'));
  expect(levels[SOURCE.y * MOVIE.width + SOURCE.x]).toBe(Math.max(...levels));
  const plot = await page.getByRole('img', { name: /^Error/ }).getAttribute('aria-label');
  expect(plot).toContain(` FISTA: from ${start[1]} at 0 to ${fista} at 20`);
  expect(await submits.evaluate(({ count }) => count)).toBe(0);
  await expectAccessible(page);
});

test('an opened layer and a followed pixel add up, and are tied to the equation', async ({ app, page }) => {
  await unrollMovie(app, 'One pixel');
  const beside = { x: SOURCE.x + 1, y: SOURCE.y };
  await page.mouse.click(...(await placeOf(page, 'BD²N², layer 5', beside)));
  await expect(page.getByRole('heading', { level: 2 })).toContainText(`x ${beside.x}, y ${beside.y},`);
  await page.keyboard.press('Shift+ArrowLeft');
  await app.select('FISTA');
  await expect(figure(page, 'FISTA, layer 5')).toBeVisible();
  const [input, step, u, cut, x, momentum, output] = await numbersIn(page.locator('.arithmetic'));
  for (const gap of [input + step - u, u + cut - x, x + momentum - output]) expect(Math.abs(gap)).toBeLessThan(1.1);
  expect([step, -cut, momentum].map(Math.sign)).toEqual([1, 1, 1]);
  await expect(page.getByRole('img', { name: /^The pixel/ })).toHaveAccessibleName(
    new RegExp(`Truth: from ${Number(SOURCE.value.toPrecision(3))} `),
  );
  await expectAccessible(page);

  await app.select('Inside a layer');
  await settled(page);
  const atRing = () =>
    Promise.all([0, 1, 2, 3, 4, 5].map(async (i) => (await numbersIn(page.locator('.steps strong').nth(i)))[0]));
  expect((await atRing()).toSpliced(1, 1)).toEqual([input, u, x, momentum, output]);
  await page.getByRole('switch', { name: 'Changes only' }).check();
  expect((await atRing()).slice(2, 4)).toEqual([step, cut]);
  await app.button('5. Momentum').focus();
  await expect(page.locator('.equation [data-lit]')).toHaveAttribute('data-term', 'momentum');
  await page.locator('[data-term=residual]').hover();
  await expect(page.locator('.steps > [data-lit=true]')).toContainText('Residual');

  // Before the first layer nothing is explained, so the residual is the frame less its background.
  await page.getByRole('slider', { name: 'Layer', exact: true }).fill('1');
  await expect(page.getByRole('heading', { level: 2 })).toContainText('layer 1 ');
  const observed = frameOf(OBSERVED, 0)[SOURCE.y * MOVIE.width + SOURCE.x] - BACKGROUND;
  expect(Math.abs((await atRing())[1] - observed)).toBeLessThan(1.5);
  await expectAccessible(page);
});

test('dragging an activation reruns the later layers, through a lost device too', async ({ app, page }) => {
  await unrollMovie(app, 'Activation');
  const last = figure(page, 'Last layer');
  const [before, score] = [await pixelsOf(last), await decibelsOf(page, 'Last layer')];
  const handle = page.getByRole('slider', { name: /^Output at/ }).nth(4);
  await handle.hover();
  await page.mouse.down();
  await page.mouse.move((await handle.boundingBox()).x, 700, { steps: 4 });
  await page.mouse.up();
  await expect(handle).toHaveAttribute('aria-valuenow', '0');
  await expect(page.locator('.regulariser')).toContainText('Not monotone');
  await settled(page);
  await page.workers()[0].evaluate(loseDeviceAt, 3);
  await app.button('Copy to later layers').click();
  await expect(page.locator('.layer-box[data-edited=true]')).toHaveCount(16);
  await settled(page);
  expect(await decibelsOf(page, 'Last layer')).toBeLessThan(score - 3);
  expect((await pixelsOf(last)).levels).not.toEqual(before.levels);
  await expectAccessible(page);
  await app.button('Undo edits').click();
  await expect.poll(() => pixelsOf(last)).toEqual(before);

  await app.select('ISTA');
  const knee = page.getByRole('slider', { name: 'Threshold' });
  const threshold = Number(await knee.getAttribute('aria-valuenow'));
  await knee.press('Shift+ArrowRight');
  expect(Number(await knee.getAttribute('aria-valuenow'))).toBeGreaterThan(1.5 * threshold);
  await expectLayer(page, 5);
  await app.button('Reset').click();
  await expect.poll(() => pixelsOf(last)).toEqual(before);
});

test('DRNN shows the patch under the pointer, a unit’s curve and its atoms', async ({ app, page }) => {
  await unrollMovie(app, 'DRNN');
  await page.mouse.move(...(await placeOf(page, 'Blurred', { x: SOURCE.x - 1, y: SOURCE.y })));
  await expect.poll(async () => (await pixelsOf(figure(page, 'Patch'))).brightest).toEqual({ x: 6, y: 5 });
  expect((await pixelsOf(figure(page, 'Block'))).brightest).toEqual({ x: 2, y: 1 });
  expect(new Set((await pixelsOf(figure(page, 'Hidden 1'))).levels).size).toBeGreaterThan(5);

  await figure(page, 'Hidden 2')
    .locator('canvas')
    .click({ position: { x: 2, y: 2 } });
  await expect(app.field('Hidden layer')).toHaveValue('2');
  await app.type('Unit', 5);
  await settled(page);
  const [t] = await numbersIn(page.getByText(/^Its t/));
  const [s, g] = await numbersIn(page.getByText(/^Here g/));
  expect(Math.abs(Math.max(0, s + t) - Math.max(0, t - s) - g)).toBeLessThan(0.02 * Math.abs(s) + 0.1);
  await expectAccessible(page);

  await app.select('Atoms');
  await expect(page.getByRole('img', { name: /^Atoms/ }).locator('canvas')).toHaveCount(48);
  expect(new Set((await pixelsOf(page.getByRole('img', { name: /^Blurred atoms/ }))).levels).size).toBeGreaterThan(3);
  await expectAccessible(page);
});

test('a presentation runs on the keys, and changes to a photograph without leaving', async ({ app, page }) => {
  await page.goto('/');
  await app.drop(await tiffFile('movie.tif'), MODELS.bd2n2, MODELS.drnn);
  await expect(app.panel('DRNN')).toContainText(MODELS.drnn.name);
  await app.select('Unroll');
  await settled(page);
  await expect(figure(page, 'FISTA')).toContainText('misfit');
  await page.keyboard.press('f');
  await expect(page.getByRole('heading', { name: 'Resolvent' })).toBeHidden();
  await expect(page.locator('.unroll')).toHaveCSS('font-size', '17px');
  await expect.poll(() => page.evaluate(() => document.fullscreenElement !== null)).toBe(true);
  await page.keyboard.press('PageUp');
  await expect(page.getByRole('region', { name: 'Problem' })).toContainText('movie.tif');

  await app.choose('Samples', 'Photograph');
  await expect(page.getByRole('region', { name: 'Problem' })).toContainText('chelsea.png');
  await app.button('Zoom in').click();
  await expect(figure(page, 'Blurred').locator('canvas')).toHaveAttribute('width', /^(32|64)$/);
  await settled(page);
  await expectAccessible(page);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Home');
  await expectLayer(page, 0);
  expect(await pixelsOf(figure(page, 'BD²N²'))).toEqual(await pixelsOf(figure(page, 'Blurred')));
  const blurred = await decibelsOf(page, 'BD²N²');
  await page.keyboard.press('End');
  await expect.poll(() => decibelsOf(page, 'BD²N²')).toBeGreaterThan(blurred + 2);
  await page.keyboard.press('4');
  await app.select('Finest');
  await expect(page.getByRole('slider', { name: /^Output at/ })).toHaveCount(5);
  await page.keyboard.press('Escape');
  await expect(page.getByRole('heading', { name: 'Resolvent' })).toBeVisible();
});
