import { defineConfig } from '@playwright/test';

const port = Number(process.env.RESOLVENT_TEST_PORT ?? 4179);
const baseURL = `http://127.0.0.1:${port}/`;

// Tests the built app: run `npm run build` first. The browser is chosen in tests/browser/chromium.ts.
export default defineConfig({
  testDir: 'tests/browser',
  testMatch: '*.spec.ts',
  // A software adapter already uses every core, and these limits are for one on a busy machine.
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 90_000 },
  forbidOnly: true,
  reporter: 'list',
  use: { baseURL, viewport: { width: 1280, height: 720 }, screenshot: 'only-on-failure' },
  webServer: { command: `npx vite preview --host 127.0.0.1 --port ${port} --strictPort`, url: baseURL },
});
