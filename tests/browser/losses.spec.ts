// What can be lost around the engine: its worker, the file, the room to save, and the page.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { test } from './app.ts';
import { MODELS, settingsFile, tiffFile } from './files.ts';

test('a worker that ends without a word is shown', async ({ app, page }) => {
  await app.openMovie();
  await page.workers()[0].evaluate(() => void setTimeout(() => self.close()));
  await expect(page.getByRole('alert')).toContainText('The engine has stopped. The browser ended its worker.');
  await expect(app.panel('FISTA')).toContainText('Out of date');
});

test('work that the GPU refuses is shown, and the next is done', async ({ app, page }) => {
  await app.openMovie();
  await page.workers()[0].evaluate(() => {
    const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
    GPUComputePassEncoder.prototype.dispatchWorkgroups = function () {
      Object.assign(GPUComputePassEncoder.prototype, { dispatchWorkgroups });
      dispatchWorkgroups.call(this, 2 ** 20);
    };
  });
  await app.type('FISTA iterations', 7);
  await expect(app.panel('FISTA')).toContainText('Out of date. The GPU refused the work');
  await app.type('FISTA iterations', 8);
  await app.settled();
});

test('a file that changes or vanishes after it was opened is named', async ({ app, page }, info) => {
  await mkdir(info.outputDir, { recursive: true });
  const files = [await tiffFile('movie.tif'), MODELS.bd2n2, MODELS.drnn];
  const paths = files.map(({ name }) => info.outputPath(name));
  await Promise.all(files.map(({ bytes }, i) => writeFile(paths[i], bytes)));
  await page.goto('/');
  for (const change of [() => writeFile(paths[0], files[0].bytes), () => rm(paths[0])]) {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), app.button('Open').click()]);
    await chooser.setFiles(paths);
    await expect(app.panel('DRNN')).toContainText(MODELS.drnn.name);
    await app.settled();
    await change();
    await app.type('Frame', 4);
    await expect(app.panel('Blurred')).toContainText(/movie\.tif: .* changed, moved or deleted after it was opened/);
  }
});

test('a full store is named, for an export and for a trained model', async ({ app, page, context, baseURL }) => {
  await app.downloadExports();
  const browser = await context.newCDPSession(page);
  await browser.send('Storage.overrideQuotaForOrigin', { origin: new URL(baseURL).origin, quotaSize: 1000 });
  await app.openMovie();
  await app.choose('Process stack', 'FISTA');
  await expect(page.getByRole('alert')).toContainText(/movie-fista\.tif was not written: The disk.* is full/);

  await app.drop(settingsFile({ iterations: 5, layers: 1 }));
  await expect(page.getByText('Now using the settings')).toBeVisible();
  await app.button(`Stop using ${MODELS.bd2n2.name}`).click();
  await expect(page.getByRole('alert').last()).toContainText(
    'could not keep the trained model: its store for this page is full',
  );
});

test('leaving asks first only while something would be lost', async ({ app, page }) => {
  const asked = [];
  page.on('dialog', (dialog) => asked.push(dialog.type()) && dialog.accept());
  await app.downloadExports();
  await app.openMovie();
  await app.type('Frame', 2);
  await page.goto('/icon.svg');
  expect(asked).toEqual([]);

  await app.openMovie();
  await page.workers()[0].evaluate(() => {
    FileSystemWritableFileStream.prototype.write = () => new Promise(() => undefined);
  });
  await app.choose('Process stack', 'FISTA');
  await expect(app.button('Cancel')).toBeVisible();
  await page.goto('/icon.svg');
  expect(asked).toEqual(['beforeunload']);
});
