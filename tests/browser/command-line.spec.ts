import { expect } from '@playwright/test';
import { test } from './app.ts';
import { distanceFromCommandLine, onDisk } from './command-line.ts';
import { MODELS, settingsFile, tiffFile } from './files.ts';

test("the command line gives the app's numbers, training included", async ({ app, page }) => {
  await app.downloadExports();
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
    const ours = await app.downloaded(() => app.choose('Process stack', name));
    const distance = await distanceFromCommandLine(ours, [onDisk(movie), '--settings', settings, ...options]);
    expect(distance, name).toBeLessThan(tolerance);
  }
});
