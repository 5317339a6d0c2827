// The figures for large stacks in docs/tiff.md. Name `node`, `worker` or `app`, or a layout, to run only that.
// It needs 1.2 GB of disk where files can have holes, and 11 GB elsewhere.
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openFile } from '../src/cli/files.ts';
import { measureInApp, measureInWorker, serve } from './stacks/chromium.ts';
import { makeStack, type Plan } from './stacks/make.ts';
import { type Measures, measure } from './stacks/measure.ts';
import { startTable } from './table.ts';

const PLANS: Plan[] = [
  { layout: 'BigTIFF', side: 256, frames: 36_000 },
  { layout: 'ImageJ', side: 512, frames: 9000 },
  { layout: 'classic', side: 64, frames: 100_000 },
  { layout: 'Deflate', side: 512, frames: 400 },
];

const named = (names: string[]): string[] => {
  const chosen = names.filter((name) => process.argv.includes(name));
  return chosen.length > 0 ? chosen : names;
};
const wanted = (part: string): boolean => named(['node', 'worker', 'app']).includes(part);
const layouts = named(PLANS.map(({ layout }) => layout));
const folder = mkdtempSync(join(tmpdir(), 'resolvent-stacks-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const stacks = PLANS.filter(({ layout }) => layouts.includes(layout)).map((plan) => {
  const path = join(folder, `${plan.layout}.tif`);
  makeStack(path, plan);
  const gigabytes = (statSync(path).size / 1e9).toFixed(2);
  return { ...plan, path, label: `${plan.layout}, ${plan.frames} × ${plan.side}², ${gigabytes} GB` };
});

async function reading(host: string, measureOne: (path: string) => Promise<Measures & { mebibytes: number }>) {
  const row = startTable(
    host,
    'Frame 1, ms',
    'Indexed, s',
    'Pixels, MB/s',
    'Of plain reads',
    'Longest pause, ms',
    'MiB',
  );
  for (const { path, label, side, frames, layout } of stacks) {
    const { firstFrameMs, indexedMs, readMs, plainMs, longestPauseMs, ...rest } = await measureOne(path);
    if (rest.frames !== frames) throw new Error(`${label}: ${rest.frames} frames were found.`);
    const share = layout === 'Deflate' ? '' : `${Math.round((100 * plainMs) / readMs)}%`;
    const speed = Math.round((2 * side * side * frames) / readMs / 1000);
    const [first, pause, memory] = [firstFrameMs, longestPauseMs, rest.mebibytes].map(Math.round);
    row(label, first, (indexedMs / 1000).toFixed(1), speed, share, pause, memory);
  }
}

if (wanted('node')) {
  await reading('Node, on one thread', async (path) => ({
    ...(await measure(await openFile(path))),
    mebibytes: process.resourceUsage().maxRSS / 1024,
  }));
}
const site = await serve(folder);
try {
  if (wanted('worker')) await reading('Chromium', (path) => measureInWorker(site.url, path));
  if (wanted('app')) {
    const row = startTable('The app', 'Opened, ms', 'Frame 1 on screen, ms', 'MiB');
    for (const { path, label, frames } of stacks) {
      const { openedMs, shownMs, mebibytes } = await measureInApp(site.url, path, frames);
      row(label, ...[openedMs, shownMs, mebibytes].map(Math.round));
    }
  }
} finally {
  await site.close();
}
