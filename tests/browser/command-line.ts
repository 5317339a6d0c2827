import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from '@playwright/test';
import { dot } from '../../src/core/statistics.ts';
import { readTiff, type TestFile } from './files.ts';

export function onDisk({ name, bytes }: TestFile): string {
  const path = test.info().outputPath(name);
  writeFileSync(path, bytes);
  return path;
}

/** The relative distance between a TIFF from the app and what `resolvent deconvolve` writes, in the first channel. */
export async function distanceFromCommandLine(ours: TestFile, options: string[]): Promise<number> {
  const output = test.info().outputPath('out.tif');
  execFileSync('node', ['dist/cli/resolvent.js', 'deconvolve', ...options, '-o', output], { stdio: 'pipe' });
  const [app, { values }] = [await readTiff(ours.bytes), await readTiff(readFileSync(output))];
  const difference = Array.from(values, (value, i) => value - app.values[i]);
  return Math.sqrt(dot(difference, difference) / dot(values, values));
}
