import { expect } from '@playwright/test';
import { loseDeviceAt } from '../support/frail-gpu.ts';
import { test } from './app.ts';

test('a browser without WebGPU is told what to do', async ({ app: { page } }) => {
  await page.route('**/worker-*.js', async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `delete WorkerNavigator.prototype.gpu;\n${await response.text()}` });
  });
  await page.goto('/');
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Resolvent needs WebGPU');
  for (const advice of ['localhost', 'Chrome', '--enable-unsafe-webgpu', 'resolvent deconvolve']) {
    await expect(page.getByRole('main')).toContainText(advice);
  }
});

test('a worker that does not load is reported', async ({ app: { page } }) => {
  await page.route('**/worker-*.js', (route) => route.abort());
  await page.goto('/');
  await expect(page.getByRole('alert')).toContainText('The engine has stopped. Its code could not be loaded.');
});

test('a lost GPU is replaced, and the stack, its settings and its models stay', async ({ app, page }) => {
  await app.openMovie();
  await app.type('Frame', 3);
  await app.type('FISTA λ', 1e4);
  await expect.poll(async () => (await app.picture('FISTA')).lit).toBe(0);
  const before = await app.picture('DRNN');

  await page.workers()[0].evaluate(loseDeviceAt, 1);
  await app.type('FISTA iterations', 7);
  await expect(page.getByRole('region', { name: 'Messages' })).toContainText('The GPU was lost and has been started');
  await app.settled();
  await expect(page.getByRole('alert')).toHaveCount(0);
  expect(await app.picture('DRNN')).toEqual(before);
  expect((await app.picture('FISTA')).lit).toBe(0);
});

test('a GPU that does not come back is shown, and a restart brings back the stack', async ({ app, page }) => {
  await app.openMovie();
  const before = await app.picture('DRNN');
  await page.workers()[0].evaluate(() => void Object.assign(navigator.gpu, { requestAdapter: async () => null }));
  await page.workers()[0].evaluate(loseDeviceAt, 1);
  await app.type('FISTA iterations', 7);
  await expect(page.getByRole('alert')).toContainText('The engine has stopped. No GPU is on offer');
  await expect(app.panel('DRNN')).toContainText('Out of date');

  await app.button('Restart the engine').click();
  await expect(page.getByRole('alert')).toHaveCount(0);
  await app.settled();
  await expect.poll(() => app.picture('DRNN')).toEqual(before);
});
