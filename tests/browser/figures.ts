// Reading the Unroll and Train workspaces' figures.
import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Locator, type Page } from '@playwright/test';
import type { Point } from '../../src/core/view.ts';

export function figure(page: Page, name: string): Locator {
  return page.getByRole('figure', { name, exact: true });
}

/** The numbers in an element's text, whose minus signs are typographic. */
export async function numbersIn(element: Locator): Promise<number[]> {
  const text = (await element.innerText()).replaceAll('−', '-');
  return [...text.matchAll(/-?\d+(\.\d+)?(e[-+]\d+)?/g)].map(([digits]) => Number(digits));
}

export async function decibelsOf(page: Page, name: string): Promise<number> {
  return (await numbersIn(figure(page, name).locator('.tile-figures'))).at(-1) as number;
}

/** Of the first canvas within: red plus green plus blue for each pixel, and where that is greatest. */
export async function pixelsOf(within: Locator): Promise<{ levels: number[]; brightest: Point }> {
  const { levels, width } = await within
    .locator('canvas')
    .first()
    .evaluate((canvas: HTMLCanvasElement) => {
      const { width, height } = canvas;
      const { data } = (canvas.getContext('2d') as CanvasRenderingContext2D).getImageData(0, 0, width, height);
      return {
        width,
        levels: Array.from({ length: width * height }, (_, i) => data[4 * i] + data[4 * i + 1] + data[4 * i + 2]),
      };
    });
  const index = levels.indexOf(Math.max(...levels));
  return { levels, brightest: { x: index % width, y: Math.floor(index / width) } };
}

export async function settled(page: Page): Promise<void> {
  await expect(page.locator('main canvas').first()).toBeVisible();
  await expect(page.locator('main [aria-busy=true], main .unroll-waiting')).toHaveCount(0);
}

export async function expectAccessible(page: Page): Promise<void> {
  for (const theme of ['dark', 'light']) {
    await page.evaluate((name) => Object.assign(document.documentElement.dataset, { theme: name }), theme);
    const { violations } = await new AxeBuilder({ page }).include('main').analyze();
    expect(violations.map(({ id, nodes }) => `${theme}, ${id}: ${nodes[0].html}`)).toEqual([]);
  }
}
