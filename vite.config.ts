import react from '@vitejs/plugin-react';
import { defineConfig } from 'vitest/config';

// `vite build` makes the app; `vite build --ssr` makes the command line from the same engine.
export default defineConfig(({ isSsrBuild }) => ({
  base: './',
  plugins: [react()],
  worker: { format: 'es' },
  build: isSsrBuild
    ? {
        outDir: 'dist/cli',
        copyPublicDir: false,
        rolldownOptions: { input: { resolvent: 'src/cli/main.ts' } },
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
