import { afterAll, afterEach, beforeAll, beforeEach, describe } from 'vitest';
import { openGpu } from '../../src/cli/adapter.ts';
import { Arena } from '../../src/gpu/arena.ts';
import type { Gpu } from '../../src/gpu/gpu.ts';
import { Job } from '../../src/gpu/job.ts';
import { download } from '../../src/gpu/transfer.ts';

/**
 * One device under default limits for the enclosing file or suite, and a fresh arena and job for each test.
 * Read them inside tests, not while collecting them.
 */
export function useGpu() {
  const host = {
    /** The first `count` floats of a buffer, or all of them. */
    read: (buffer, count = buffer.size / 4) => download(host.gpu, buffer, count),
  } as { gpu: Gpu; arena: Arena; job: Job; read(buffer: GPUBuffer, count?: number): Promise<Float32Array> };
  beforeAll(async () => {
    host.gpu = await openGpu({ defaultLimits: true });
  });
  beforeEach(() => {
    host.arena = new Arena(host.gpu);
    host.job = new Job(host.gpu);
  });
  afterEach(() => host.arena.dispose());
  afterAll(() => host.gpu?.dispose());
  return host;
}

/** Declares the tests twice, so that any adapter runs the workgroups meant for software and those for hardware. */
export function withBothWorkgroupSizes(host, declareTests) {
  describe.each(['small', 'large'])('%s workgroups', (size) => {
    beforeEach(() => {
      host.gpu.smallWorkgroups = size === 'small';
      return () => {
        host.gpu.smallWorkgroups = host.gpu.adapter.software;
      };
    });
    declareTests();
  });
}
