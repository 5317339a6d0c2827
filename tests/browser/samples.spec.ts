import { AxeBuilder } from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { type App, PANELS, test } from './app.ts';

async function expectSharpened(app: App, decibels: number): Promise<void> {
  await app.settled();
  const [blurred, ...restored] = await Promise.all(
    PANELS.map(async (name) => ({ ...(await app.picture(name)), psnr: await app.psnr(name) })),
  );
  for (const { lit, psnr } of restored) {
    expect(lit).toBeGreaterThan(0.0005);
    expect(lit).toBeLessThan(blurred.lit / 2);
    expect(psnr).toBeGreaterThan(blurred.psnr + decibels);
  }
  expect(new Set(restored.map(({ checksum }) => checksum)).size).toBe(3);
  for (const network of ['BD²N²', 'DRNN']) await expect(app.panel(network)).toContainText('Bundled model');
}

test('it opens on the STORM movie, and both samples are sharpened by every method', async ({ app, page }) => {
  await page.goto('/');
  await expect(app.panel('Stack')).toContainText('STORM');
  await expect(page.getByText(/^GPU: \w/)).toBeVisible();
  await expectSharpened(app, 2);

  await app.choose('Samples', 'Spikes');
  await expect(app.panel('Stack')).toContainText('Spikes');
  await expectSharpened(app, 8);
});

test('axe finds nothing in either theme, and the theme outlasts a reload', async ({ app, page }) => {
  await app.openMovie();
  await app.button('Profile').click();
  await expect(app.panel('Line profile').locator('canvas')).toBeVisible();
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await app.button('Light theme').press('Enter');
  await app.pointAt({ x: 3, y: 3 });
  await expect(page.getByRole('tooltip')).toHaveCount(0);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  await page.reload();
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'light');
});
