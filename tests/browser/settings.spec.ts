import { expect } from '@playwright/test';
import { test } from './app.ts';
import { BACKGROUND, brightest, frameOf, MODELS, settingsFile, TRUTH, textFile, tiffFile } from './files.ts';

const spike = brightest(frameOf(TRUTH, 0));

test('a slider changes the result before it is let go, and the estimate can be had back', async ({ app, page }) => {
  await app.openMovie();
  expect(Number(await app.field('PSF σ, px').inputValue())).toBeCloseTo(1, 0);
  expect(Number(await app.field('Background').inputValue())).toBeCloseTo(BACKGROUND, 0);
  const automatic = await app.picture('FISTA');

  for (const name of ['PSF σ, px', 'FISTA λ']) {
    const setting = page.getByRole('group', { name, exact: true });
    await setting.getByRole('slider').hover({ position: { x: 80, y: 9 } });
    await page.mouse.down();
    await expect(setting).toContainText('given');
    await expect.poll(() => app.picture('FISTA')).not.toEqual(automatic);
    await page.mouse.up();
    await app.button(`Make ${name} automatic`).click();
    await expect.poll(() => app.picture('FISTA')).toEqual(automatic);
    await expect(setting).toContainText('from the');
  }

  // Passing through a field is not a choice.
  await app.field('Noise σ').press('Tab');
  await expect(app.button('Make Noise σ automatic')).toHaveCount(0);
});

test('typed settings give the numbers that they should, and are saved', async ({ app, page }) => {
  await app.openMovie();
  await app.pointAt(spike);
  const fista = await app.reading('FISTA');
  await app.show('FISTA', 'ISTA');
  await app.pointAt(spike);
  expect(await app.reading('ISTA')).toBeLessThan(fista);
  await app.type('ISTA λ', 1e4);
  await expect.poll(() => app.reading('ISTA')).toBe(0);

  await app.button('Edit PSF').click();
  await app.pick('Load PSF', textFile('psf.txt', '0 1 0\n1 2 1\n0 1 0\n'));
  await expect(app.panel('PSF')).toContainText('psf.txt: normalised to sum 1, from a sum of 6');
  await app.button('Done').click();
  await expect(page.getByText('PSF: 3 × 3 kernel')).toBeVisible();
  await expect(app.button('Edit PSF')).toBeFocused();
  await expect(app.panel('BD²N²')).toContainText('Trained for another PSF');
  const { bytes } = await app.downloaded(() => app.choose('Save', 'Settings'));
  expect(JSON.parse(String(bytes))).toMatchObject({
    lambda: 1e4,
    iterations: 60,
    noise: null,
    psf: { values: [0, 1, 0, 1, 2, 1, 0, 1, 0] },
  });
});

test('a panel is marked while its result lags behind the settings, and the others are not', async ({ app, page }) => {
  await app.openMovie();
  // Holds back requests to the worker, as a slow adapter would.
  const release = await page.evaluateHandle(() => {
    const { postMessage } = Worker.prototype;
    const held: (() => void)[] = [];
    Worker.prototype.postMessage = function (...sent: unknown[]) {
      held.push(() => Reflect.apply(postMessage, this, sent));
    };
    return () => {
      Worker.prototype.postMessage = postMessage;
      for (const send of held) send();
      return held.length;
    };
  });
  for (const lambda of [5, 50, 1e4]) await app.type('FISTA λ', lambda);
  await expect(app.panel('FISTA')).toContainText('Updating');
  await expect(app.panel('DRNN')).toHaveAttribute('data-outdated', 'false');
  expect(await release.evaluate((send) => send()), 'renders are not queued').toBe(1);
  await expect.poll(async () => (await app.picture('FISTA')).lit).toBe(0);
  await app.settled();
});

test('a trained network comes back from the cache after a reload, and from its file', async ({ app, page }) => {
  const files = [await tiffFile('movie.tif'), settingsFile({ layers: 2, iterations: 5 }), MODELS.drnn];
  const network = app.panel('BD²N²');
  await page.goto('/');
  await app.drop(...files);
  await expect(network).toContainText('Trained here', { timeout: 240_000 });
  await app.pointAt(spike);
  const trained = await app.reading('BD²N²');
  expect(trained).toBeGreaterThan(spike.value / 4);
  const model = await app.downloaded(() => app.choose('Save', 'BD²N² model'));

  await page.reload();
  await app.drop(...files);
  await expect(network).toContainText('Cached model');
  await app.pointAt(spike);
  expect(await app.reading('BD²N²')).toBe(trained);

  await app.type('BD²N² layers', 3);
  await expect(network).toContainText('Training');
  await expect.poll(() => app.reading('BD²N²')).not.toBe(trained);
  await app.drop(model);
  await expect(network).toContainText('movie-bd2n2.safetensors');
  await expect.poll(() => app.reading('BD²N²')).toBe(trained);
});
