// The app as a user handles it, and the `test` that provides it.
import { readFile } from 'node:fs/promises';
import { test as base, expect, type Locator, type Page } from '@playwright/test';
import type { Size } from '../../app/ui/use-size.ts';
import type { Point } from '../../src/core/view.ts';
import { chromiumLaunchOptions } from './chromium.ts';
import { MODELS, MOVIE, settingsFile, type TestFile, tiffFile } from './files.ts';

export const PANELS = ['Blurred', 'FISTA', 'BD²N²', 'DRNN'];

export class App {
  constructor(readonly page: Page) {}

  panel(name: string): Locator {
    return this.page.getByRole('region', { name, exact: true });
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  field(name: string): Locator {
    return this.page.getByRole('textbox', { name, exact: true });
  }

  async type(name: string, value: number): Promise<void> {
    await this.field(name).fill(String(value));
    await this.field(name).press('Enter');
  }

  async choose(menu: string, item: string, section?: string): Promise<void> {
    await this.button(menu).click();
    const within = section ? this.page.getByRole('group', { name: section }) : this.page;
    await within.getByRole('menuitem', { name: item, exact: true }).click();
  }

  /** Has the panel that shows `from` show `to`. */
  show(from: string, to: string): Promise<void> {
    return this.choose(`${from}: show something else`, to);
  }

  async select(option: string): Promise<void> {
    await this.page.getByRole('radio', { name: option, exact: true }).click();
  }

  async drop(...files: TestFile[]): Promise<void> {
    await expect(this.button('Open')).toBeVisible();
    await this.page.evaluate(
      (sent) => {
        const dataTransfer = new DataTransfer();
        for (const { name, bytes } of sent) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
      },
      files.map(({ name, bytes }) => ({ name, bytes: Uint8Array.from(bytes) })),
    );
  }

  async pick(button: string, { name, bytes }: TestFile): Promise<void> {
    const [chooser] = await Promise.all([this.page.waitForEvent('filechooser'), this.button(button).click()]);
    await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(bytes) });
  }

  /** Loads the page and drops the test movie on it, with models so that nothing trains. */
  async openMovie(movie?: TestFile): Promise<void> {
    await this.page.goto('/');
    await this.drop(
      movie ?? (await tiffFile('movie.tif')),
      settingsFile({ iterations: 60 }),
      MODELS.bd2n2,
      MODELS.drnn,
    );
    await expect(this.panel('DRNN')).toContainText(MODELS.drnn.name);
    await this.settled();
  }

  async settled(): Promise<void> {
    await expect(this.page.locator('.panel[aria-busy=false][data-outdated=false]')).toHaveCount(4);
  }

  /** Where a pixel is on the page, while the whole frame is in view. */
  async placeOf({ x, y }: Point, panel = 'Blurred', frame: Size = MOVIE): Promise<Point> {
    const box = await this.panel(panel)
      .locator('canvas')
      .evaluate((canvas) => canvas.getBoundingClientRect().toJSON());
    const zoom = Math.min(box.width / frame.width, box.height / frame.height);
    return {
      x: box.x + box.width / 2 + (x + 0.5 - frame.width / 2) * zoom,
      y: box.y + box.height / 2 + (y + 0.5 - frame.height / 2) * zoom,
    };
  }

  async pointAt(pixel: Point): Promise<void> {
    const { x, y } = await this.placeOf(pixel);
    await this.page.mouse.move(x, y);
    await expect(this.panel('DRNN').locator('.reading')).toContainText(`x ${pixel.x}, y ${pixel.y} `);
  }

  /** The value under the crosshair. */
  async reading(panel: string): Promise<number> {
    return Number(await this.panel(panel).locator('.reading strong').textContent());
  }

  async psnr(panel: string): Promise<number> {
    return Number((await this.panel(panel).getByTitle('Peak signal').textContent())?.match(/[\d.]+/));
  }

  /** The red, green and blue of a panel at a pixel. */
  async colourAt(panel: string, pixel: Point, frame: Size = MOVIE): Promise<number[]> {
    return this.panel(panel)
      .locator('canvas')
      .evaluate(
        (canvas: HTMLCanvasElement, { x, y }) => {
          const { left, top } = canvas.getBoundingClientRect();
          return Array.from(
            canvas
              .getContext('2d')
              ?.getImageData(x - left, y - top, 1, 1)
              .data.subarray(0, 3) ?? [],
          );
        },
        await this.placeOf(pixel, panel, frame),
      );
  }

  /** The share of a panel's frame that is not dark, and a number that changes with any pixel. */
  picture(panel: string): Promise<{ lit: number; checksum: number }> {
    return this.panel(panel)
      .locator('canvas')
      .evaluate((canvas: HTMLCanvasElement) => {
        const data = canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
        let [lit, covered, checksum] = [0, 0, 0];
        for (let i = 0; i < data.length; i += 4) {
          covered += data[i + 3] / 255;
          // The scale bar is grey, and the colour map is not.
          if (data[i] > 60 && Math.abs(data[i] - data[i + 2]) > 8) lit++;
          checksum = (checksum * 31 + data[i] + data[i + 1] + data[i + 2]) | 0;
        }
        return { lit: lit / covered, checksum };
      });
  }

  /** Without the save dialog, an export is a download. Call this before the page loads. */
  async downloadExports(): Promise<void> {
    await this.page.addInitScript(() => Object.assign(window, { showSaveFilePicker: undefined }));
  }

  async downloaded(action: () => Promise<void>): Promise<TestFile> {
    const [download] = await Promise.all([this.page.waitForEvent('download'), action()]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }
}

/** Every test also checks that the page threw nothing, and that it and its workers kept to their policy and origin. */
export const test = base.extend<{ app: App }>({
  launchOptions: [
    async ({ launchOptions }, use) => use({ ...launchOptions, ...(await chromiumLaunchOptions()) }),
    { scope: 'worker' },
  ],
  app: async ({ page, context, baseURL }, use) => {
    const origins = new Set<string>();
    const errors: string[] = [];
    context.on('request', (request) => origins.add(`${new URL(request.url()).origin}/`));
    page.on('pageerror', ({ message }) => errors.push(message));
    page.on('console', (message) => /Content Security Policy/i.test(message.text()) && errors.push(message.text()));
    page.on('worker', (worker) => worker.url().startsWith('blob:') || errors.push(`No policy binds ${worker.url()}`));
    await use(new App(page));
    expect([...origins]).toEqual([baseURL]);
    expect(errors).toEqual([]);
  },
});
