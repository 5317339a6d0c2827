import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from './app.ts';
import { brightest, frameOf, MOVIE, OBSERVED, projectFile, settingsFile, textFile, tiffFile } from './files.ts';

test('a file that cannot be used is named with the cause, and the stack stays', async ({ app, page }) => {
  const name = '<img src=x onerror=alert(1)>.tif';
  await app.openMovie(await tiffFile(name));
  const before = await app.picture('FISTA');
  const refusals = [
    [textFile('notes.tif', 'These are notes and not pixels.'), /notes\.tif.*TIFF/],
    [projectFile('tests/fixtures/tiff/bad/unknown_compression.tif'), /unknown_compression\.tif.*compress/],
    [textFile('broken.safetensors', 'no model'), /broken\.safetensors: ./],
    [settingsFile({ channel: 3 }), /settings\.json.*channel 4/],
  ] as const;
  for (const [file, message] of refusals) {
    await app.drop(file);
    await expect(page.getByRole('alert').last()).toHaveText(message);
  }
  await expect(app.panel('Stack').getByRole('heading')).toHaveText(name);
  expect(await app.picture('FISTA')).toEqual(before);
  await app.pointAt({ x: 1, y: 0 });
  expect(await app.reading('Blurred')).toBe(OBSERVED[1]);
});

test('channels can be picked, and z-planes are explained', async ({ app, page }) => {
  await app.openMovie(await tiffFile('volume.tif', OBSERVED, { channels: 2, frames: 3, depth: 3 }));
  await expect(app.panel('Stack')).toContainText('3 z-planes are processed one by one');
  const pixel = frameOf(OBSERVED, 0).findIndex((value, i) => value !== frameOf(OBSERVED, 1)[i]);
  await app.pointAt({ x: pixel, y: 0 });
  await page.getByRole('combobox', { name: 'Channel' }).selectOption('2 of 2');
  await expect.poll(() => app.reading('Blurred')).toBe(frameOf(OBSERVED, 1)[pixel]);
});

test('a dropped folder is one stack, in the order of its numbers', async ({ app, page, context }, info) => {
  const folder = info.outputPath('sequence');
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'metadata.json'), '{}');
  for (const [frame, number] of [8, 9, 10].entries()) {
    const { name, bytes } = await tiffFile(`frame_${number}.tif`, Uint16Array.from(frameOf(OBSERVED, frame)), {
      frames: 1,
    });
    await writeFile(join(folder, name), bytes);
  }
  await page.goto('/');
  await expect(app.button('Open')).toBeVisible();
  const browser = await context.newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await browser.send('Input.dispatchDragEvent', {
      type,
      x: 300,
      y: 300,
      data: { items: [], files: [folder], dragOperationsMask: 1 },
    });
  }
  await expect(app.panel('Stack')).toContainText(`3 frames · ${MOVIE.width} × ${MOVIE.height}`);
  await expect(app.panel('Stack')).toContainText('Passed over metadata.json');
  await app.type('Frame', 3);
  await app.settled();
  const spot = brightest(frameOf(OBSERVED, 2));
  await app.pointAt(spot);
  await expect.poll(() => app.reading('Blurred')).toBe(spot.value);
  await expect(page.getByRole('alert')).toHaveCount(0);
});
