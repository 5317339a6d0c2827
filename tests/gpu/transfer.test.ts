import { expect, test } from 'vitest';
import { Downloader, Uploader } from '../../src/gpu/transfer.ts';
import { useGpu } from '../support/gpu.ts';
import { randomValues } from '../support/inputs.ts';

const host = useGpu();

test('ten uploads go round a ring of three, and each download sees its own', async () => {
  const { gpu, arena } = host;
  const target = arena.storage('target', 64);
  const uploader = new Uploader(arena, target);
  const downloader = new Downloader(host.arena, target);
  const uploads = Array.from({ length: 10 }, (_, i) => randomValues(64, i).subarray(i));
  const downloads = [];
  for (const values of uploads) {
    await uploader.upload(values);
    downloads.push(await downloader.download(values.length));
  }
  expect(downloads).toEqual(uploads);
  expect(gpu.bytesInUse).toBe((1 + 3 + 1) * target.size);
});

test('an upload need not be whole words', async () => {
  const target = host.arena.storage('target', 2);
  await new Uploader(host.arena, target).upload(Uint8Array.of(9, 1, 2, 3, 4, 5).subarray(1));
  expect([...new Uint8Array((await host.read(target)).buffer, 0, 5)]).toEqual([1, 2, 3, 4, 5]);
});
