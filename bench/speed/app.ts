// The built app in Chromium, as a user handles it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { chromium, type Page } from '@playwright/test';
import { preview } from 'vite';
import { median, sum } from '../../src/core/statistics.ts';
import { chromiumLaunchOptions } from '../../tests/browser/chromium.ts';
import { simulated } from './commands.ts';
import { type Row, timed } from './timing.ts';

const MOVES = 5;

/** Runs in the page. Resolves with the time at which four panels are current, and each has drawn a new picture. */
function panelsRedrawn(fresh: number): Promise<number> {
  const { drawImage } = CanvasRenderingContext2D.prototype;
  const seen: WeakSet<object> = (window as { seen?: WeakSet<object> }).seen ?? new WeakSet();
  Object.assign(window, { seen });
  let drawn = 0;
  CanvasRenderingContext2D.prototype.drawImage = function (image: CanvasImageSource, ...place: number[]) {
    Reflect.apply(drawImage, this, [image, ...place]);
    if (!seen.has(image)) drawn++;
    seen.add(image);
  };
  return new Promise((resolve) => {
    const timer = setInterval(() => {
      if (drawn < fresh || document.querySelectorAll('.panel[aria-busy=false][data-outdated=false]').length < 4) return;
      clearInterval(timer);
      CanvasRenderingContext2D.prototype.drawImage = drawImage;
      resolve(performance.now());
    });
  });
}

async function sliderMs(page: Page, name: string): Promise<number> {
  const slider = page.getByRole('slider', { name, exact: true });
  const times: number[] = [];
  for (let move = 0; move < MOVES; move++) {
    // The slider is moved from within the page, so that the time to send a key is not counted.
    const moved = await slider.evaluateHandle((input: HTMLInputElement) => {
      const start = new Promise<number>((resolve) =>
        setTimeout(() => {
          input.stepUp();
          resolve(performance.now());
          input.dispatchEvent(new Event('input', { bubbles: true }));
        }, 200),
      );
      return { start };
    });
    times.push((await page.evaluate(panelsRedrawn, 4)) - (await moved.evaluate(({ start }) => start)));
  }
  return median(times);
}

export async function* appRows(folder: string, software: boolean): AsyncGenerator<Row> {
  const row = (work: string, milliseconds: number, note?: string): Row => ({ part: 'app', work, milliseconds, note });
  const server = await preview({ logLevel: 'error', preview: { host: '127.0.0.1', port: 0 } });
  const browser = await chromium.launch(await chromiumLaunchOptions());
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(300_000);
    const scripts = new Set<string>();
    page
      .context()
      .on('request', (request) => request.url().endsWith('.js') && scripts.add(new URL(request.url()).pathname));
    await page.goto(server.resolvedUrls?.local[0] as string, { waitUntil: 'commit' });
    const loaded = await page.evaluate(panelsRedrawn, 0);
    const kilobytes = Math.round(
      sum([...scripts].map((path) => gzipSync(readFileSync(join('dist/app', path))).length)) / 1000,
    );
    const adapter = await page.locator('.adapter .clipped').textContent();
    yield row(
      'Cold page load, to four panels',
      loaded,
      `${kilobytes} kB of JavaScript, gzipped, workers included; ${adapter}`,
    );

    const open = (...paths: string[]): Promise<void> => page.locator('.top-bar input[type=file]').setInputFiles(paths);
    const side = software ? 96 : 512;
    const stack = simulated(folder, 'storm', `${side}x${side}`, 20);
    const opening = await timed(async () => {
      await open(
        join(folder, stack),
        ...['bd2n2', 'drnn'].map((method) => `public/models/storm-${method}.safetensors`),
      );
      await page.getByText('storm-drnn.safetensors').waitFor();
      await page.evaluate(panelsRedrawn, 0);
    });
    yield row(`A stack of ${side}² and its models, to four panels`, opening);
    for (const name of ['Frame', 'FISTA λ'])
      yield row(`The ${name} slider, to all panels redrawn`, await sliderMs(page, name));

    const [size, frames] = software ? ['48x48', 10] : ['129x129', 9994];
    const movie = simulated(folder, 'blinking', size, frames, software ? ' --preset sparse' : ' --preset paper');
    await page.getByRole('radio', { name: 'Localize', exact: true }).click();
    const localizing = await timed(async () => {
      await open(join(folder, movie));
      await page.getByText(movie).first().waitFor();
      await page.getByRole('button', { name: 'Localize', exact: true }).click();
      await page.getByRole('button', { name: 'Export', disabled: false }).waitFor();
    });
    yield row(`Localize, ${frames} × ${size}, from file to table`, localizing);
  } finally {
    await browser.close();
    await server.close();
  }
}
