import { readFileSync } from 'node:fs';
import { MessageChannel } from 'node:worker_threads';
import { zlibSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { decoderPool, serveDecoders } from '../../src/formats/decoder-pool.ts';
import { useDecoders } from '../../src/formats/decoders.ts';
import { openStack } from '../../src/formats/open-stack.ts';
import { blobOf, corners } from './blobs.ts';
import { buildTiff } from './build-tiff.ts';

const SIDE = 400;
const SERIES = { channel: 0, position: 0 };
const planes = [1, 2, 3, 4, 5].map((frame) => Uint16Array.from({ length: SIDE * SIDE }, (_, i) => frame + 7 * i));
const page = (pixels) => ({ pixels, tags: { 256: SIDE, 257: SIDE, 259: 8 } });
const pages = planes.map(({ buffer }) => page(zlibSync(new Uint8Array(buffer), { level: 1 })));

/** The far ends are on this thread, but everything is cloned or transferred as it is between two. */
function usePool(cores, serve = (port, _die, _nth) => serveDecoders(port)) {
  const ports = [];
  const start = (die) => {
    const { port1, port2 } = new MessageChannel();
    serve(port2, die, ports.push(port1));
    return { endpoint: port1 };
  };
  useDecoders(decoderPool(start, cores));
  onTestFinished(() => {
    useDecoders(undefined);
    for (const port of ports) port.close();
  });
  return ports;
}

test('frames are decoded by as many threads as there are spare cores, into their places', async () => {
  const threads = usePool(4);
  const values = await (await openStack([buildTiff('a.tif', pages)])).read(SERIES, 0, 5);
  expect(Buffer.from(values.buffer).equals(Buffer.concat(planes.map(({ buffer }) => Buffer.from(buffer))))).toBe(true);
  expect(threads).toHaveLength(3);
});

test('a picture is the same from another thread', async () => {
  const read = async () => {
    const stack = await openStack([blobOf('a.png', readFileSync('public/pictures/chelsea.png'))]);
    return Buffer.from(await stack.read({ ...SERIES, channel: 2 }, 0, 1));
  };
  const here = await read();
  const threads = usePool(2);
  expect([(await read()).equals(here), threads.length]).toEqual([true, 1]);
});

test('damage is still an input error, and the thread goes on', async () => {
  const threads = usePool(2);
  const stack = await openStack([buildTiff('a.tif', [pages[0], page(new Uint8Array(9000).fill(7))])]);
  const error = await stack.read(SERIES, 1, 1).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(/^a.tif: the Deflate data at byte \d+ is damaged$/);
  expect([(await stack.read(SERIES, 0, 1))[0], threads.length]).toEqual([1, 1]);
});

test('a thread that dies fails its read, and is replaced', async () => {
  usePool(2, (port, die, nth) => (nth === 1 ? port.on('message', () => die('out of memory')) : serveDecoders(port)));
  const stack = await openStack([buildTiff('a.tif', pages)]);
  await expect(stack.read(SERIES, 0, 1)).rejects.toThrow('A decoding thread stopped: out of memory');
  expect(await corners(stack)).toEqual([1, 2, 3, 4, 5]);
});
