import { assert, expect, onTestFinished, test, vi } from 'vitest';
import { openAsset } from '../../src/cli/assets.ts';
import { messageOf } from '../../src/core/errors.ts';
import { DEFAULT_SETTINGS } from '../../src/core/settings.ts';
import { Engine } from '../../src/engine/engine.ts';
import { requestFor } from '../../src/engine/training.ts';
import { openStack } from '../../src/formats/open-stack.ts';
import { writeFloatTiff } from '../../src/formats/tiff/write.ts';
import { Arena } from '../../src/gpu/arena.ts';
import { PAPER_SPIKES, simulatePairs } from '../../src/simulate/movies.ts';
import { blobOf, intercepted, joined } from '../formats/blobs.ts';
import { buildTiff, flatPage } from '../formats/build-tiff.ts';
import { countingDispatch } from '../support/counter.ts';
import { limitMemoryTo, loseDeviceAt } from '../support/frail-gpu.ts';
import { useGpu } from '../support/gpu.ts';

const psf = { kind: 'gaussian', sigma: 1 };
const settings = { ...DEFAULT_SETTINGS, scene: 'spikes', psf, iterations: 3, layers: 2 };
const colours = { plain: new Uint8Array(1024), signed: new Uint8Array(1024) };
const camera = { width: 8, height: 8, centre: { x: 2, y: 1 }, zoom: 2 };
const POINTS = Array.from({ length: 400 }, (_, i) => ({ x: (i % 20) + 0.5, y: Math.floor(i / 20) + 0.5 }));

const host = useGpu();

async function movieFile(width, height, frames, channels = 1) {
  const spec = { ...PAPER_SPIKES, width, height, frames: frames * channels, count: (width * height) / 100, psf };
  const layout = { width, height, frames, channels, depth: 1, pixelSizeNm: null, sampleType: 'float32' };
  return blobOf('movie.tif', await joined(writeFloatTiff(layout, [simulatePairs(spec, 0, spec.frames).observed])));
}

async function opened(file) {
  const [events, resets] = [[], []];
  const engine = new Engine(await host.gpu.another(), {
    surface: { format: 'rgba8unorm', picture: () => 'picture' },
    cache: { get: async () => undefined, put: async () => undefined },
    asset: openAsset,
    emit: (event) => events.push(event),
  });
  onTestFinished(() => engine.gpu.dispose());
  await engine.open([file]);
  await engine.session().dataset.problem(settings);
  engine.onReset((cause) => resets.push(cause));
  const render = (frame = 0) =>
    engine.render({ settings, frame, panels: ['blurred', 'fista'], mode: 'result', camera, colours, contrast: {} });
  /** `onPiece` is told how many pieces have been written. */
  const exported = async ({ method = 'fista', onPiece = (_) => undefined } = {}) => {
    const all = [];
    await engine.exportStack({ id: 1, method, settings, output: { format: 'tiff' } }, async (pieces) => {
      for await (const piece of pieces) onPiece(all.push(piece));
    });
    const stack = await openStack([new File(all, 'result.tif')]);
    const { frames, notices } = await stack.indexed;
    expect(notices).toEqual([]);
    return Buffer.from((await stack.read(settings, 0, frames)).buffer);
  };
  return { engine, events, resets, render, exported, count: (kind) => events.filter((e) => e.kind === kind).length };
}

test('a device lost at any point of a preview is replaced, and the picture is the same', async () => {
  const file = await movieFile(40, 30, 3);
  const sound = await opened(file);
  await sound.render(1);
  const expected = await sound.engine.probe(POINTS);
  expect(expected.fista.some((value) => value > 0)).toBe(true);
  for (const nth of [1, 2, 3, 4, 5]) {
    const { engine, render, resets, count } = await opened(file);
    const undo = loseDeviceAt(nth);
    await render(1).finally(undo);
    expect(await engine.probe(POINTS)).toEqual(expected);
    expect([resets, count('recovered')]).toEqual([['device lost'], 1]);
  }
});

test('a device lost while nothing runs is replaced at once', async () => {
  const { engine, count } = await opened(await movieFile(40, 30, 3));
  const old = engine.gpu;
  old.device.destroy();
  await vi.waitFor(() => expect(count('recovered')).toBe(1), { timeout: 30_000 });
  expect(engine.gpu).not.toBe(old);
});

test('an export goes on from its last batch, and gives the same bytes', async () => {
  const file = await movieFile(40, 30, 24);
  const { engine, exported, events, count } = await opened(file);
  engine.gpu.memoryShare = 1 / 1024;
  const expected = await exported();
  events.length = 0;
  const actual = await exported({ onPiece: (pieces) => (pieces === 3 || pieces === 5) && engine.gpu.device.destroy() });
  expect(actual.equals(expected)).toBe(true);
  expect(count('recovered')).toBe(2);
  const progress = events.filter(({ kind }) => kind === 'export').map(({ done }) => done);
  expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  expect(progress.at(-1)).toBe(24);
  expect(engine.gpu.bytesInUse).toBe(0);
});

test('an export in tiles goes on from the middle of a frame', async () => {
  const { engine, exported, count } = await opened(await movieFile(100, 600, 2));
  engine.gpu.memoryShare = 1 / 128;
  const expected = await exported();
  const actual = await exported({ onPiece: (pieces) => pieces === 2 && engine.gpu.device.destroy() });
  expect([actual.equals(expected), count('recovered')]).toEqual([true, 1]);
});

test('batches shrink until they fit, and the result is the same', async () => {
  const { engine, exported, events } = await opened(await movieFile(60, 60, 40));
  const expected = await exported();
  onTestFinished(limitMemoryTo(300_000));
  expect((await exported()).equals(expected)).toBe(true);
  expect(engine.gpu.memoryShare).toBeLessThan(1);
  expect(events).toContainEqual({ kind: 'recovered', message: expect.stringMatching(/out of memory/) });
});

test('a frame that does not fit is cut into tiles', async () => {
  const { exported, count } = await opened(await movieFile(400, 400, 1));
  const expected = new Float32Array((await exported()).buffer);
  onTestFinished(limitMemoryTo(500_000));
  const actual = new Float32Array((await exported()).buffer);
  expect(count('recovered')).toBeGreaterThan(0);
  const peak = expected.reduce((a, b) => Math.max(a, b));
  expect(actual.every((value, i) => Math.abs(value - expected[i]) < 1e-4 * peak)).toBe(true);
});

test('work that never fits says so, and the engine lives on', async () => {
  const { exported, render, count } = await opened(await movieFile(60, 60, 2));
  const undo = limitMemoryTo(10_000);
  await expect(exported().finally(undo)).rejects.toThrow(/out of memory, even with the smallest batches/);
  expect((await render()).panels).toMatchObject([{ picture: 'picture' }, { picture: 'picture' }]);
  expect(count('broken')).toBe(0);
});

test('work that the GPU refuses is shown and not repeated, and the next work succeeds', async () => {
  const { engine, render } = await opened(await movieFile(40, 30, 3));
  const faulty = vi.fn((job) =>
    Arena.during(job.gpu, async (arena) => {
      await job.run([countingDispatch(job.gpu, { buffer: arena.storage('counts', 128), offset: 4, size: 16 })]);
      await job.gpu.settled();
    }),
  );
  await expect(engine.scheduler.run('batch', faulty)).rejects.toThrow(/refused the work.*alignment/s);
  expect(faulty).toHaveBeenCalledOnce();
  expect((await render()).panels[1].picture).toBe('picture');
});

test('a GPU that keeps failing is given up', async () => {
  const { engine, count } = await opened(await movieFile(40, 30, 3));
  const fatal = (job) => {
    job.gpu.device.destroy();
    return job.gpu.settled(() => Promise.reject(new Error('gone')));
  };
  await expect(engine.scheduler.run('batch', fatal)).rejects.toThrow(/keeps failing/);
  expect(count('broken')).toBe(1);
});

test('training goes on from its last model', async () => {
  const { engine, events, count } = await opened(await movieFile(40, 30, 3));
  const request = requestFor('bd2n2', await engine.session().dataset.problem({ ...settings, layers: 1 }));
  const steps = [];
  const model = await engine.library.finished(request, new AbortController().signal, ({ training }) => {
    if (steps.push(training.steps) === 4) engine.gpu.device.destroy();
  });
  expect(steps).toEqual([0, ...Array(model.training.plannedSteps + 1).keys()]);
  expect([count('recovered'), events.filter(({ kind }) => kind === 'failed')]).toEqual([1, []]);
});

test('GPU memory returns to its baseline after a success, a cancel, a failed write and a vanished file', async () => {
  let vanished = false;
  const file = intercepted(await movieFile(40, 30, 24), 90_000, async () => {
    if (vanished) throw new Error('gone');
  });
  const { engine, render, exported } = await opened(file);
  engine.gpu.memoryShare = 1 / 1024;
  await render();
  const baseline = engine.gpu.bytesInUse;
  const endings = [
    [() => undefined, /^$/],
    [() => engine.cancel(1), /^Cancelled/],
    [() => assert.fail('no room'), /no room/],
    [() => (vanished = true), /^movie.tif: .*moved or deleted/],
  ];
  for (const [act, message] of endings) {
    const ending = exported({ onPiece: (pieces) => pieces === 2 && act() });
    expect(await ending.then(() => '', messageOf)).toMatch(message);
    expect(engine.gpu.bytesInUse).toBe(baseline);
  }
});

test('GPU memory is the same after a hundred loads as after one', async () => {
  const file = await movieFile(24, 20, 2);
  const { engine, render } = await opened(file);
  await render();
  const baseline = engine.gpu.bytesInUse;
  for (let load = 0; load < 100; load++) {
    await engine.open([file]);
    expect(engine.gpu.bytesInUse).toBe(0);
    await engine.session().dataset.problem(settings);
    await render(load % 2);
  }
  expect([engine.gpu.bytesInUse, baseline > 0]).toEqual([baseline, true]);
});

test('a cancel does not wait for a stack to be indexed, nor for more urgent work', async () => {
  const { engine, exported } = await opened(await movieFile(40, 30, 3));
  const never = () => new Promise(() => undefined);
  void engine.scheduler.run('preview', never);
  await expect(exported({ onPiece: () => setTimeout(() => engine.cancel(1), 50) })).rejects.toThrow('Cancelled');

  await engine.open([
    intercepted(
      buildTiff(
        'a.tif',
        [1, 2, 3, 4].map((i) => flatPage(i)),
        { gap: 1e6 },
      ),
      3e6,
      never,
    ),
  ]);
  const waiting = exported();
  engine.cancel(1);
  await expect(waiting).rejects.toThrow('Cancelled');
});
