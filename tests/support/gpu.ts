import { afterAll, beforeAll } from 'vitest';
import { openGpu } from '../../src/cli/adapter.ts';
import type { Gpu } from '../../src/gpu/gpu.ts';

/** One device under default limits for the enclosing file or suite. Read `gpu` inside tests, not while collecting them. */
export function useGpu(): { readonly gpu: Gpu } {
  const host = {} as { gpu: Gpu };
  beforeAll(async () => {
    host.gpu = await openGpu({ defaultLimits: true });
  });
  afterAll(() => host.gpu?.dispose());
  return host;
}
