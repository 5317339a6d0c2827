// The reader in a worker, and the app itself, in Chromium.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Browser, chromium, type Page } from '@playwright/test';
import { build, preview } from 'vite';
import { chromiumLaunchOptions } from '../../tests/browser/chromium.ts';
import type { Measures } from './measure.ts';

/** Builds the app and the measuring worker into `folder`, and serves them. */
export async function serve(folder: string): Promise<{ url: string; close(): Promise<void> }> {
  const outDir = join(folder, 'site');
  const input = { index: 'index.html', measure: 'bench/stacks/measure-worker.ts' };
  await build({
    logLevel: 'error',
    build: { outDir, rolldownOptions: { input, output: { entryFileNames: '[name].js' } } },
  });
  const server = await preview({ logLevel: 'error', build: { outDir }, preview: { host: '127.0.0.1', port: 0 } });
  return { url: server.resolvedUrls?.local[0] as string, close: () => server.close() };
}

/** Of all the browser's processes, with shared pages counted once. Linux alone tells it. */
async function mebibytesOf(browser: Browser): Promise<number> {
  if (process.platform !== 'linux' || !browser.isConnected()) return Number.NaN;
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  await session.detach();
  const sizes = processInfo.map(
    ({ id }) => /^Pss: +(\d+)/m.exec(readFileSync(`/proc/${id}/smaps_rollup`, 'utf8'))?.[1],
  );
  return sizes.reduce((sum, size) => sum + Number(size ?? 0), 0) / 1024;
}

async function inBrowser<T>(use: (page: Page) => Promise<T>, watched = true): Promise<T & { mebibytes: number }> {
  const browser = await chromium.launch(await chromiumLaunchOptions());
  let mebibytes = 0;
  const sample = async (): Promise<void> => {
    // A process may end between the list and the reading.
    mebibytes = Math.max(await mebibytesOf(browser).catch(() => 0), mebibytes);
  };
  const sampler = watched ? setInterval(sample, 500) : undefined;
  try {
    const result = await use(await browser.newPage());
    await sample();
    return { ...result, mebibytes };
  } finally {
    clearInterval(sampler);
    await browser.close();
  }
}

/** Memory is measured in a browser of its own, where plain reads leave no garbage and sampling slows nothing. */
export async function measureInWorker(url: string, path: string): Promise<Measures & { mebibytes: number }> {
  const run = (timed: boolean) => async (page: Page) => {
    await page.goto(`${url}pictures/CREDITS.txt`);
    await page.evaluate(() => document.body.append(Object.assign(document.createElement('input'), { type: 'file' })));
    await page.locator('input').setInputFiles(path);
    const answer = await page.locator('input').evaluate(async (input: HTMLInputElement, timed) => {
      const worker = new Worker('/measure.js', { type: 'module' });
      // The app's threads have loaded by the time that a file is chosen.
      await new Promise((resolve) => setTimeout(resolve, 2000));
      worker.postMessage({ file: input.files?.[0], timed });
      return new Promise<Measures | string>((resolve) =>
        worker.addEventListener('message', ({ data }) => resolve(data)),
      );
    }, timed);
    if (typeof answer === 'string') throw new Error(answer);
    return answer;
  };
  const measures = await inBrowser(run(true), false);
  return { ...measures, mebibytes: (await inBrowser(run(false))).mebibytes };
}

interface Shown {
  /** From the choice of the file until the page names it, and until its first frame is on a canvas. */
  openedMs: number;
  shownMs: number;
}

/** Runs in the page, before the app. */
function watchOpening(name: string): void {
  const seen = new WeakSet<CanvasImageSource>();
  const { drawImage } = CanvasRenderingContext2D.prototype;
  let [chosen, opened] = [0, 0];
  let report: (shown: Shown) => void;
  Object.assign(window, { shown: new Promise((resolve) => (report = resolve)) });
  window.addEventListener('change', () => (chosen = performance.now()), { capture: true, once: true });
  new MutationObserver(() => {
    if (document.querySelector('.stack-name')?.textContent === name) opened ||= performance.now();
  }).observe(document, { subtree: true, childList: true, characterData: true });
  CanvasRenderingContext2D.prototype.drawImage = function (image: CanvasImageSource, ...place: number[]) {
    Reflect.apply(drawImage, this, [image, ...place]);
    if (opened && !seen.has(image)) report({ openedMs: opened - chosen, shownMs: performance.now() - chosen });
    seen.add(image);
  };
}

/** Memory is watched until the stack is all indexed. */
export function measureInApp(url: string, path: string, frames: number): Promise<Shown & { mebibytes: number }> {
  return inBrowser(async (page) => {
    page.setDefaultTimeout(120_000);
    await page.addInitScript(watchOpening, basename(path));
    await page.goto(url);
    await page.locator('.panel[aria-busy=false][data-outdated=false]').nth(3).waitFor();
    await page.locator('.top-bar input[type=file]').setInputFiles(path);
    const shown = await page.evaluate((): Promise<Shown> => Reflect.get(window, 'shown'));
    await page.getByText(`${frames.toLocaleString('en')} frames`).waitFor();
    return shown;
  });
}
