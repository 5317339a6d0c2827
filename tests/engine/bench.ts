import { openAsset } from '../../src/cli/assets.ts';
import { Engine } from '../../src/engine/engine.ts';

/** An engine without a screen or a cache, as a workbench for a workspace's part of it. */
export function createBench(gpu) {
  const surface = { format: 'rgba8unorm', picture: () => 'picture' };
  const cache = { get: async () => undefined, put: async () => undefined };
  return new Engine(gpu, { surface, cache, asset: openAsset, emit: () => undefined });
}
