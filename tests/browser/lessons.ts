// The Learn workspace as a student handles it.
import AxeBuilder from '@axe-core/playwright';
import { expect, type Locator, type Page } from '@playwright/test';
import type { Point } from '../../src/core/view.ts';

export async function settled(page: Page): Promise<void> {
  await expect(page.getByRole('region', { name: 'Figure' })).toBeVisible();
  await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
}

export function tile(page: Page, title: string): Locator {
  return page.getByRole('figure', { name: title, exact: true });
}

export function colourAt(picture: Locator, pixel: Point): Promise<number[]> {
  return picture
    .locator('canvas')
    .evaluate(
      (canvas: HTMLCanvasElement, { x, y }) =>
        Array.from(canvas.getContext('2d').getImageData(x, y, 1, 1).data.subarray(0, 3)),
      pixel,
    );
}

/** Every canvas of the figure: what a screen reader gets, the colour bar, and its pixels. */
export function canvasesOf(page: Page) {
  return page.locator('.lesson-figure canvas[role=img]').evaluateAll((canvases: HTMLCanvasElement[]) =>
    canvases.map((canvas) => {
      const { data, width } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      const summary = canvas.getAttribute('aria-label');
      const [, most, x, y] = /to (\S+), the greatest in column (\d+), row (\d+)/.exec(summary)?.map(Number) ?? [];
      const bar = canvas.closest('figure').querySelector('.lesson-colour-bar');
      let [coloured, checksum] = [0, 0];
      for (let i = 0; i < data.length; i += 4) {
        if (
          data[i + 3] > 99 &&
          Math.max(data[i], data[i + 1], data[i + 2]) - Math.min(data[i], data[i + 1], data[i + 2]) > 50
        )
          coloured++;
        checksum = (checksum * 31 + data[i] + data[i + 1] + data[i + 2]) | 0;
      }
      return {
        summary,
        isPlot: !bar,
        coloured,
        checksum,
        most,
        brightest: Array.from(data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)),
        ends: [bar?.firstChild?.textContent, bar?.lastChild?.textContent],
      };
    }),
  );
}

export async function expectAccessible(page: Page): Promise<void> {
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
}
