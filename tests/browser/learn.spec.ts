import { expect, type Page } from '@playwright/test';
import { interpolateInferno, interpolateRdBu } from 'd3-scale-chromatic';
import { PAGES } from '../../app/learn/course.ts';
import { clamp } from '../../src/core/statistics.ts';
import { ANSWERS, numbersIn } from '../learn/answers.ts';
import { test } from './app.ts';
import { canvasesOf, colourAt, expectAccessible, settled, tile } from './lessons.ts';

/** Between them they have every kind of knob, picture and plot. */
const AUDITED = [
  'blur/shape',
  'priors/threshold',
  'unrolling/shape',
  'unrolling/by-hand',
  'drnn/patch',
  'blinking/precision',
];

function rgb(colour: string): number[] {
  return colour.startsWith('#') ? [...Buffer.from(colour.slice(1), 'hex')] : numbersIn(colour.replaceAll(',', ' '));
}

async function openStep(page: Page, key: string): Promise<void> {
  const { lesson, step } = PAGES.find((one) => one.key === key);
  await page.getByRole('button', { name: new RegExp(`^Lesson \\d, ${lesson.name}`) }).click();
  await page.getByRole('button', { name: step.title }).click();

  await settled(page);
}

const scoreOf = async (page: Page, title: string): Promise<number> =>
  numbersIn(await tile(page, title).locator('.lesson-tile-note').innerText())[0];

// One page for all, since compiling the shaders is most of the work.
test('a student walks every step, and then plays with the figures', async ({ app, page }) => {
  test.slow();
  await page.goto('/#v1/learn');

  for (const [index, { key, step }] of PAGES.entries()) {
    await test.step(key, async () => {
      const [answer, holds] = ANSWERS[key];
      await expect(page.getByRole('heading', { name: step.title })).toBeVisible();
      await settled(page);
      const before = await canvasesOf(page);
      await expect(page.locator('.explanation')).toHaveCount(0);
      await expect(page.locator('.knob:disabled')).toHaveCount(Object.keys(step.change ?? {}).length);
      if (AUDITED.includes(key)) await expectAccessible(page);

      const prediction = step.options[index % step.options.length];
      await app.button(prediction).click();
      await expect(page.locator('.verdict')).toHaveText(
        prediction === answer
          ? [`${answer} as you predicted`]
          : [`Not so: ${prediction} your prediction`, `${answer} the answer`],
      );
      await settled(page);
      await expect(page.locator('.veil, .knob:disabled, .figure-status')).toHaveCount(0);
      const explanation = await page.locator('.explanation').evaluate((element) => {
        const words = element.cloneNode(true) as HTMLElement;
        for (const formula of words.querySelectorAll('.equation')) formula.remove();
        return words.textContent;
      });
      expect(holds(numbersIn(explanation)), explanation).toBe(true);
      expect(await page.locator('.narrative').evaluate((text) => text.scrollWidth - text.clientWidth)).toBe(0);

      await expect(async () => {
        const after = await canvasesOf(page);
        expect(after.map(({ checksum }) => checksum)).not.toEqual(before.map(({ checksum }) => checksum));
        for (const { summary, isPlot, coloured, most, brightest, ends } of after) {
          if (isPlot) expect(coloured, summary).toBeGreaterThan(50);
          if (isPlot || most === undefined) continue;
          // The greatest value that the summary names has its colour, where the summary places it.
          const [low, high] = ends.flatMap(numbersIn);
          const share = clamp((most - low) / (high - low), 0, 1);
          const colours =
            low < 0 ? [rgb(interpolateRdBu(1 - share))] : [rgb(interpolateInferno(share)), Array(3).fill(255 * share)];
          const misses = colours.map((colour) => Math.max(...colour.map((level, c) => Math.abs(level - brightest[c]))));
          expect(Math.min(...misses), summary).toBeLessThan(10);
        }
      }).toPass({ timeout: 20_000 });

      if (AUDITED.includes(key)) {
        // So that each theme is seen both before a prediction and after one.
        await page.getByRole('button', { name: /theme$/ }).evaluate((button: HTMLElement) => button.click());
        await expectAccessible(page);
        if (index % 2 === 0)
          await page.getByRole('button', { name: /theme$/ }).evaluate((button: HTMLElement) => button.click());
      }
      await page.keyboard.press('n');
    });
  }
  await expect(page.getByRole('button', { name: /^Lesson \d.*, done$/ })).toHaveCount(8);

  await test.step('drawing the missing stroke mends the picture', async () => {
    await openStep(page, 'failures/path');
    const { x, y, width } = await page.getByRole('application', { name: 'Drawing of the PSF' }).boundingBox();
    const at = (across: number, down: number) =>
      [x + width * (0.5 + across / 13), y + width * (0.5 + down / 13)] as const;
    await page.mouse.move(...at(3, 3));
    await page.mouse.down();
    await page.mouse.move(...at(3, -2), { steps: 3 });
    await page.mouse.up();
    await settled(page);
    expect(await scoreOf(page, 'With your PSF')).toBeGreaterThan((await scoreOf(page, 'With the true PSF')) - 1);
  });

  await test.step('lowering a handle brings the dead zone back', async () => {
    await openStep(page, 'unrolling/by-hand');
    await expect(tile(page, '12 layers')).not.toContainText('false pixels: 0');
    for (const handle of [0, 1]) {
      for (let i = 0; i < 2; i++)
        await page
          .getByRole('slider', { name: /^Output at input/ })
          .nth(handle)
          .press('Shift+ArrowDown');
    }
    await expect(tile(page, '12 layers')).toContainText('false pixels: 0');
  });

  await test.step('a press on a plot moves its slider, and playing runs it to the end', async () => {
    await openStep(page, 'unrolling/train');
    const trained = await scoreOf(page, 'BD²N², 6 layers');
    await tile(page, 'PSNR on this scene, in dB')
      .locator('.u-over')
      .click({ position: { x: 2, y: 20 } });
    await expect(page.locator('.knob output')).toHaveText('0');
    await settled(page);
    expect(await scoreOf(page, 'BD²N², 6 layers')).toBeLessThan(trained - 5);
    await page.emulateMedia({ reducedMotion: 'reduce' });
    await page.getByRole('slider', { name: 'Training step' }).fill('6');
    await app.button('Play').click();
    await expect(page.locator('.knob output')).toHaveText('8');
    await expect(app.button('Play')).toBeVisible();
    expect(await scoreOf(page, 'BD²N², 6 layers')).toBe(trained);
  });
});

test('spikes are placed with the pointer and with the keys, and a step goes back to its start', async ({
  app,
  page,
}) => {
  await page.goto('/#v1/learn');
  await settled(page);
  const [scene, frame, editor] = [
    tile(page, 'Scene'),
    tile(page, 'Frame'),
    page.getByRole('application', { name: 'Spikes' }),
  ];
  const { x, y, width } = await editor.boundingBox();
  const at = (column: number, row: number) =>
    [x + (width * (column + 0.5)) / 32, y + (width * (row + 0.5)) / 32] as const;
  const expectLight = async (light: number): Promise<void> => {
    await page.mouse.move(0, 0);
    await expect(frame).toContainText(`All light: ${light}`);
    await settled(page);
  };
  const [black, placed] = [0, 200 / 255].map((share) => rgb(interpolateInferno(share)));

  await page.mouse.click(...at(8, 24));
  await expect(frame).toContainText('31.8 at x 8, y 24');
  await expectLight(925);
  expect(await colourAt(scene, { x: 8, y: 24 })).toEqual(placed);
  await page.mouse.move(...at(8, 24));
  await page.mouse.down();
  await page.mouse.move(...at(11, 22), { steps: 3 });
  await page.mouse.up();
  await expect.poll(() => colourAt(scene, { x: 11, y: 22 })).toEqual(placed);
  expect(await colourAt(scene, { x: 8, y: 24 })).toEqual(black);
  await page.mouse.click(...at(16, 16));
  await expectLight(670);

  for (const key of ['ArrowRight', 'Enter', '-', '-']) await editor.press(key);
  await expect(editor).toContainText('x 17, y 16: a spike of 160');
  await expectLight(830);

  // The keys alone reach the question, the unlocked slider and the next step.
  await page.getByRole('article').focus();
  for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
  await expect(page.locator('.answer')).toBeFocused();
  await expect(page.locator('.explanation')).toContainText('from 40.6 to 10.1');
  await expectLight(830);
  await page.getByRole('slider', { name: 'PSF width σ' }).press('ArrowLeft');
  await expect(page.locator('.knob output')).toHaveText('1.9 px');
  await app.button('Return the figure to these numbers').press('Enter');
  await expect(page.locator('.knob output')).toHaveText('2 px');
  await expectLight(725);

  await app.button('Start this step afresh').click();
  await expect(page.locator('.knob output')).toHaveText('1 px');
  await expect(app.button('Half as bright')).toBeVisible();
  await app.button('Next').press('Enter');
  await expect(page.getByRole('article', { name: 'Two become one' })).toBeFocused();

  await openStep(page, 'blur/noise');
  await app.button('Just show me').click();
  await settled(page);
  const first = await canvasesOf(page);
  await app.button('Seed 1').click();
  await settled(page);
  const second = await canvasesOf(page);
  expect([0, 1].map((i) => second[i].checksum === first[i].checksum)).toEqual([true, false]);
});

test('neither the lessons nor KaTeX load until Learn is chosen', async ({ app, page }) => {
  const scripts: Promise<string>[] = [];
  page.on('response', (response) => response.url().endsWith('.js') && scripts.push(response.text().catch(String)));
  const loaded = async (words: string) => (await Promise.all(scripts)).some((text) => text.includes(words));
  await page.goto('/');
  await expect(app.panel('Blurred')).toBeVisible();
  await expect(page.getByText('or drop a')).toBeVisible();
  expect([await loaded('Sparrow'), await loaded('KaTeX parse error')]).toEqual([false, false]);
  await app.select('Learn');
  await expect(page.locator('.katex').first()).toBeVisible();
  expect([await loaded('Sparrow'), await loaded('KaTeX parse error')]).toEqual([true, true]);
});
