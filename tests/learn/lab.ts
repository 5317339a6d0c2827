import { beforeAll } from 'vitest';
import { rememberingLab } from '../../app/learn/remembering-lab.ts';
import { openAsset } from '../../src/cli/assets.ts';
import { laboratory } from '../../src/engine/learn/laboratory.ts';
import { Scheduler } from '../../src/engine/scheduler.ts';
import { useGpu } from '../support/gpu.ts';

/** The experiments as the app has them. */
export function useLab() {
  const host = useGpu();
  let engine: ReturnType<typeof laboratory>;
  beforeAll(() => {
    engine = laboratory(new Scheduler(host.gpu), openAsset);
  });
  return { host, lab: rememberingLab((name, request) => engine[name](...request)) };
}
