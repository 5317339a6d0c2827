import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { dot } from '../../src/core/statistics.ts';
import { test } from './app.ts';
import { MODELS, readTiff, settingsFile, type TestFile, tiffFile } from './files.ts';

test("the command line gives the app's numbers, training included", async ({ app, page }, testInfo) => {
  const onDisk = ({ name, bytes }: TestFile): string => {
    writeFileSync(testInfo.outputPath(name), bytes);
    return testInfo.outputPath(name);
  };
  // Without the dialog, an export is a download.
  await page.addInitScript(() => Object.assign(window, { showSaveFilePicker: undefined }));
  await page.goto('/');
  const movie = await tiffFile('movie.tif');
  await app.drop(movie, settingsFile({ layers: 2 }), MODELS.drnn);
  await expect(app.panel('BD²N²')).toContainText('Trained here');
  const settings = onDisk(await app.downloaded(() => app.choose('Save', 'Settings')));

  // The two may run on different adapters, whose rounding training amplifies.
  for (const [name, options, tolerance] of [
    ['FISTA', ['--method', 'fista'], 1e-4],
    ['DRNN', ['--model', onDisk(MODELS.drnn)], 1e-4],
    ['BD²N²', ['--method', 'bd2n2'], 0.05],
  ] as const) {
    const ours = await readTiff((await app.downloaded(() => app.choose('Process stack', name))).bytes);
    const output = testInfo.outputPath('out.tif');
    execFileSync(
      'node',
      ['dist/cli/resolvent.js', 'deconvolve', onDisk(movie), '-o', output, '--settings', settings, ...options],
      { stdio: 'pipe' },
    );
    const { values } = await readTiff(readFileSync(output));
    const difference = Array.from(values, (value, i) => value - ours.values[i]);
    expect(Math.sqrt(dot(difference, difference) / dot(values, values)), name).toBeLessThan(tolerance);
  }
});
