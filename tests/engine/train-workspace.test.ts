import { expect, test } from 'vitest';
import { openAsset } from '../../src/cli/assets.ts';
import { seededRandom } from '../../src/core/random.ts';
import { DEFAULT_SETTINGS } from '../../src/core/settings.ts';
import { dot, sum } from '../../src/core/statistics.ts';
import { Dataset } from '../../src/engine/dataset.ts';
import { moviePairs } from '../../src/engine/train/movie-pairs.ts';
import { Shelf } from '../../src/engine/train/shelf.ts';
import { spikesCourse } from '../../src/engine/train/spikes-course.ts';
import { Trainer } from '../../src/engine/train/trainer.ts';
import { requestFor, train } from '../../src/engine/training.ts';
import { encodeModel } from '../../src/formats/model-file.ts';
import { createPicturePool, NO_BLUR } from '../../src/methods/drnn/picture-pool.ts';
import { PAPER_SPIKES, STORM_MOVIE, simulatedSource, simulatePairs } from '../../src/simulate/movies.ts';
import { pairedCrops } from '../../src/simulate/picture-crops.ts';
import { useGpu } from '../support/gpu.ts';
import { createBench } from './bench.ts';

const host = useGpu();
const CHOICES = { method: 'bd2n2', data: 'simulated', steps: 3, rate: null };

function memoryStore() {
  const [entries, files] = [new Map(), new Map()];
  return {
    entries: async () => [...entries.values()],
    file: async (id) => files.get(id),
    async put(entry, file) {
      entries.set(entry.id, entry);
      if (file) files.set(entry.id, file);
    },
    remove: async (id) => void (entries.delete(id) && files.delete(id)),
  };
}

async function trainerOn(sample, store = memoryStore()) {
  const bench = createBench(host.gpu);
  const settings = { ...(await bench.openSample(sample)).settings, layers: 3, iterations: 30 };
  const trainer = new Trainer(bench, new Shelf(store));
  const start = (choices, stepping = false, pictures = []) =>
    trainer.start({ ...CHOICES, ...choices }, settings, { pictures, stepping });
  const until = async (isReached) => {
    let status = await trainer.statusAfter(-1);
    while (!isReached(status) && status.phase !== 'failed') status = await trainer.statusAfter(status.version);
    return status;
  };
  return { bench, settings, trainer, start, until };
}

const paused = ({ phase }) => phase === 'paused';
const stepsOf = ({ showing }) => showing.history.map(({ step }) => step);

test('stepping and pausing give the very network that an unbroken run does, and it goes on the shelf', async () => {
  const { bench, settings, trainer, start, until } = await trainerOn('spikes');
  await start({}, true);
  expect(stepsOf(await until(paused))).toEqual([0]);
  await trainer.resume(true);
  const first = await until(paused);
  expect(stepsOf(first)).toEqual([0, 1]);
  expect(first.secondsLeft).toBeGreaterThan(0);
  await trainer.resume(false);
  await trainer.pause();
  await trainer.resume(false);
  const last = await until(({ shelved }) => shelved);
  expect([last.phase, stepsOf(last)]).toEqual(['finished', [0, 1, 2, 3]]);
  const { history, shapes, sample } = last.showing;
  expect(history[3].heldOut).toBeLessThan(history[0].heldOut);
  expect(shapes.latest.curves).not.toEqual(shapes.first.curves);
  expect(sample.estimate).not.toEqual(first.showing.sample.estimate);
  expect(host.gpu.bytesInUse).toBe(0);

  const request = requestFor('bd2n2', await bench.session().dataset.problem(settings));
  const [entry] = await trainer.shelf();
  expect(entry).toMatchObject({ method: 'bd2n2', size: '3 layers', data: 'simulated frames', steps: 3 });
  expect(await trainer.shelvedFile(entry.id)).toEqual(encodeModel(await train(host.job, request, { steps: 3 })));
});

test('DRNN learns from pairs, and a shelf that refuses it says so and leaves it to download', async () => {
  const full = { ...memoryStore(), put: () => Promise.reject(new Error('It is full.')) };
  const { trainer, start, until } = await trainerOn('spikes', full);
  await start({ method: 'drnn', data: 'pairs', steps: 2 });
  const status = await until(({ shelfFailure }) => shelfFailure);
  expect(status).toMatchObject({ phase: 'finished', shelved: false, shelfFailure: 'It is full.' });
  expect(stepsOf(status)).toEqual([0, 1, 2]);
  expect(status.showing.shapes.latest.t).toHaveLength(4);
  const shelf = new Shelf(memoryStore());
  const entry = await shelf.addFile(new File([await trainer.modelFile()], 'mine.safetensors'));
  expect(entry).toMatchObject({ name: 'mine', method: 'drnn', data: '40 pairs of frames', steps: 2 });
});

test('opening another stack ends a paused run, and frees its memory', async () => {
  const { bench, trainer, start, until } = await trainerOn('spikes');
  await start({}, true);
  await until(paused);
  expect(host.gpu.bytesInUse).toBeGreaterThan(0);
  await bench.openSample('storm');
  expect(await trainer.statusAfter(-1)).toMatchObject({ phase: 'idle', showing: null });
  await expect.poll(() => host.gpu.bytesInUse).toBe(0);
  expect(await trainer.shelf()).toEqual([]);
});

test('for an image, BD²N² is scored on the user’s pictures', async () => {
  const { trainer, start, until } = await trainerOn('photograph');
  await start({ data: 'pictures' });
  expect(await until(() => false)).toMatchObject({ note: 'Choose some sharp pictures first.' });
  await start({ data: 'pictures' }, true, [await openAsset('pictures/camera.png'), new File(['x'], 'notes.txt')]);
  const { showing } = await until(paused);
  expect(showing.notices.join()).toContain('notes.txt');
  expect(showing.shapes.latest.curves.map((groups) => groups.length)).toEqual([4, 4, 4]);
  const { observed, target, estimate } = showing.sample;
  const distance = ({ values }) => sum(values.map((value, i) => (value - target.values[i]) ** 2));
  expect(distance(estimate)).toBeLessThan(0.7 * distance(observed));
  await trainer.discard();
});

test('on an image and its truth, BD²N² gets better where it has not looked', async () => {
  const { start, until } = await trainerOn('micrograph');
  await start({ data: 'pairs', steps: 1 });
  const { showing } = await until(({ shelved }) => shelved);
  expect(showing.data).toBe('cell.png and its truth');
  expect(showing.history[1].heldOut).toBeLessThan(0.95 * showing.history[0].heldOut);
});

const problemOf = (spec) => new Dataset(simulatedSource('movie', spec, 'observed')).problem(DEFAULT_SETTINGS);

test.each([1, 5])('of %i pairs of frames, what is held out is not learnt from', async (frames) => {
  const spec = { ...PAPER_SPIKES, width: 48, height: 48, frames };
  const truth = simulatedSource('truth', spec, 'truth');
  const { samples } = await spikesCourse(host.job, await problemOf(spec), { ...CHOICES, data: 'pairs' }, { truth });
  const all = simulatePairs(spec, 0, frames).truth;
  const cut = (frames === 1 ? 0.75 : 0.8) * all.length;
  expect(samples.heldOut.truth).toEqual(all.subarray(cut));
  expect(samples.training.truth.toSorted()).toEqual(all.subarray(0, cut).toSorted());
});

test('a movie’s own localizations make targets that are close to its truth', async () => {
  const spec = { ...STORM_MOVIE, width: 48, height: 40, frames: 12, count: 5 };
  const pairs = await moviePairs(host.job, await problemOf(spec), () => undefined);
  const { truth } = simulatePairs(spec, 0, 12);
  const errors = pairs.truth.map((value, i) => value - truth[i]);
  expect(pairs).toMatchObject({ width: 48, height: 40, frames: 12 });
  expect(dot(errors, errors) / dot(truth, truth)).toBeLessThan(0.06);
  expect(sum(pairs.truth) / sum(pairs.observed)).toBeCloseTo(1, 0);
});

test('the shelf keeps a model once, tells names apart, and refuses what is not a model', async () => {
  const shelf = new Shelf(memoryStore());
  const named = async (path, name) => {
    const asset = await openAsset(path);
    return new File([await asset.slice(0, asset.size).arrayBuffer()], name);
  };
  const first = await shelf.addFile(await named('models/storm-bd2n2.safetensors', 'a.safetensors'));
  expect(await shelf.addFile(await named('models/storm-bd2n2.safetensors', 'b.safetensors'))).toEqual(first);
  expect((await shelf.addFile(await named('models/storm-drnn.safetensors', 'a.safetensors'))).name).toBe('a (2)');
  await expect(shelf.addFile(new File(['junk'], 'c.safetensors'))).rejects.toThrow('c.safetensors');
  await expect(shelf.rename(first.id, ' ')).rejects.toThrow('needs a name');
  await shelf.remove(first.id);
  await expect(shelf.rename(first.id, 'x')).rejects.toThrow('no longer');
  expect(await shelf.entries()).toHaveLength(1);
});

test('pairs of an image are cut from the same places of both, and never turned', async () => {
  const [width, height] = [50, 90];
  const values = Float32Array.from({ length: width * height }, (_, i) => i);
  const pictures = [{ width, height, values, observed: values.map((value) => -value) }];
  const pool = createPicturePool(host.arena, pictures, 9);
  const drawn = async (simulation) => {
    const patches = host.arena.storage('patches', 32 * 16);
    await host.job.run([pool.simulation('training', { count: 32, size: 4, seed: 1, ...simulation }, patches)]);
    return host.read(patches);
  };
  const fromPool = {
    truth: await drawn({ taps: NO_BLUR, noise: 0 }),
    observed: await drawn({ taps: [{ x: 1, y: 0, weight: 1 }], noise: 5, orObserved: true }),
  };
  for (const { observed, truth } of [fromPool, pairedCrops(pictures, 4, 32, seededRandom(1))]) {
    expect(observed.map(Math.abs)).toEqual(truth);
    expect(sum(observed)).toBeLessThan(0);
    expect(truth.map((value, i) => value - truth[i & ~15])).toEqual(
      truth.map((_, i) => ((i >> 2) & 3) * width + (i & 3)),
    );
  }
});
