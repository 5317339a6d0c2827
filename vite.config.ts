import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vitest/config';

/** Nothing can be fetched from, or sent to, another origin. Workers inherit this: see src/browser/start-worker.ts. */
const POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self' blob:",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self' data:",
  "connect-src 'self' data: blob:",
  "frame-src 'none'",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** In the page, so that it holds on any static host. The development server needs inline scripts, and goes without. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: (html) =>
    html.replace(/<meta charset.*\n/, `$&    <meta http-equiv="Content-Security-Policy" content="${POLICY}" />\n`),
};

// `vite build` makes the app; `vite build --ssr` makes the command line from the same engine.
export default defineConfig(({ isSsrBuild }) => ({
  base: './',
  plugins: [react(), contentSecurityPolicy],
  worker: { format: 'es' },
  build: isSsrBuild
    ? {
        outDir: 'dist/cli',
        copyPublicDir: false,
        rolldownOptions: { input: { resolvent: 'src/cli/main.ts', 'decoder-worker': 'src/cli/decoder-worker.ts' } },
      }
    : { outDir: 'dist/app' },
  test: {
    include: ['tests/**/*.test.ts'],
    // A software adapter already uses every core.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
