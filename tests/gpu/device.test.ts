import { expect, test } from 'vitest';
import { countingDispatch } from '../support/counter.ts';
import { useGpu } from '../support/gpu.ts';

const host = useGpu();

test('the tests run under the limits that every device has', () => {
  const { limits } = host.gpu.device;
  expect(host.gpu.maxBinding).toBe(128 * 2 ** 20);
  expect(limits.maxStorageBuffersPerShaderStage).toBe(8);
  expect(limits.maxComputeWorkgroupStorageSize).toBe(16_384);
  expect(limits.maxComputeInvocationsPerWorkgroup).toBe(256);
  expect(limits.maxComputeWorkgroupsPerDimension).toBe(65_535);
});

test.each([65_532, 65_536, 131_072])('each of %i workgroups runs exactly once', async (workgroups) => {
  const counts = host.arena.storage('counts', workgroups);
  await host.job.run([countingDispatch(host.gpu, counts)]);
  expect(new Set(await host.read(counts))).toEqual(new Set([1]));
});

test('a write lands after the dispatches before it and before those after it', async () => {
  const { gpu, arena } = host;
  const counts = arena.storage('counts', 4);
  const count = countingDispatch(gpu, counts);
  gpu.record(count);
  gpu.write(counts, Float32Array.of(10, 20, 30).subarray(1), 4);
  gpu.record(count);
  expect([...(await host.read(counts))]).toEqual([2, 21, 31, 2]);
});

test('a missing buffer is named', () => {
  const shader = {
    label: 'lonely',
    sources: ['@group(0) @binding(0) var<storage> input: f32; @compute @workgroup_size(1) fn main() {}'],
  };
  expect(() => host.gpu.bind(shader, {}, 1, 1)).toThrow('lonely needs a buffer for input.');
});
