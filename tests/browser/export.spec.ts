import { expect, type Page } from '@playwright/test';
import { test } from './app.ts';
import { brightest, frameOf, MODELS, MOVIE, readTiff, TRUTH } from './files.ts';

/** A test cannot answer the system's dialog, so this one picks a file in the origin-private file system. */
function answerSaveDialog(page: Page): Promise<unknown> {
  return page.addInitScript(() => {
    const showSaveFilePicker = async ({ suggestedName }: { suggestedName: string }): Promise<FileSystemFileHandle> =>
      (await navigator.storage.getDirectory()).getFileHandle(suggestedName, { create: true });
    Object.assign(window, { showSaveFilePicker });
  });
}

function savedFiles(page: Page): Promise<Record<string, Uint8Array>> {
  return page.evaluate(async () => {
    const files: Record<string, Uint8Array> = {};
    for await (const entry of (await navigator.storage.getDirectory()).values()) {
      if (entry.kind === 'file') files[entry.name] = new Uint8Array(await (await entry.getFile()).arrayBuffer());
    }
    return files;
  });
}

test('the stack is saved with the values of the panel, and a cancelled run changes no file', async ({ app, page }) => {
  await answerSaveDialog(page);
  await app.openMovie();
  await app.choose('Process stack', 'BD²N²');
  await expect(page.getByText('Saved movie-bd2n2.tif')).toBeVisible();
  const saved = await savedFiles(page);
  const { info, values } = await readTiff(saved['movie-bd2n2.tif']);
  expect(info).toMatchObject({
    width: MOVIE.width,
    height: MOVIE.height,
    frames: MOVIE.frames,
    sampleType: 'float32',
    pixelSizeNm: 100,
  });
  for (const frame of [0, MOVIE.frames - 1]) {
    const peak = brightest(frameOf(values, frame));
    await app.type('Frame', frame + 1);
    await app.pointAt(peak);
    await expect.poll(() => app.reading('BD²N²')).toBeCloseTo(peak.value, 1);
  }

  // Without their files the networks train, which leaves time to cancel.
  await app.type('BD²N² layers', 64);
  for (const [name, model] of [
    ['BD²N²', MODELS.bd2n2],
    ['DRNN', MODELS.drnn],
  ] as const) {
    await app.button(`Stop using ${model.name}`).click();
    await app.choose('Process stack', name);
    await expect(page.getByText(`${name}: waiting for training`)).toBeVisible();
    await app.button('Cancel').click();
    await expect(
      page.getByText(`Cancelled: ${model.name.replace('spikes', 'movie').replace('safetensors', 'tif')}`),
    ).toBeVisible();
  }
  expect(await savedFiles(page)).toEqual(saved);
});

test('a run that is cancelled among its frames leaves no file', async ({ app, page }) => {
  await answerSaveDialog(page);
  await app.openMovie();
  // The first write never ends until the cancel has been sent.
  const [worker] = page.workers();
  const gate = await worker.evaluateHandle(() => {
    const { write } = FileSystemWritableFileStream.prototype;
    return {
      reached: new Promise<void>((reach) => {
        FileSystemWritableFileStream.prototype.write = async function (data) {
          FileSystemWritableFileStream.prototype.write = write;
          await write.call(this, data);
          reach();
          await new Promise((resume) =>
            self.addEventListener('message', ({ data: call }) => call.path?.[0] === 'cancel' && resume(call)),
          );
        };
      }),
    };
  });
  await app.choose('Process stack', 'FISTA');
  await gate.evaluate(({ reached }) => reached);
  await app.button('Cancel').click();
  await expect(page.getByText('Cancelled: movie-fista.tif')).toBeVisible();
  expect(await savedFiles(page)).toEqual({});
});

test('without a save dialog the stack is downloaded', async ({ app }) => {
  await app.downloadExports();
  await app.openMovie();
  const { name, bytes } = await app.downloaded(() => app.choose('Process stack', 'FISTA'));
  const { values } = await readTiff(bytes);
  expect([name, values.length]).toEqual(['movie-fista.tif', TRUTH.length]);
  for (let frame = 0; frame < MOVIE.frames; frame++) {
    const { x, y, value } = brightest(frameOf(values, frame));
    expect(frameOf(TRUTH, frame)[y * MOVIE.width + x]).toBeGreaterThan(value / 2);
  }
});
