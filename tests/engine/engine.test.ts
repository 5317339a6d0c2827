import { expect, test, vi } from 'vitest';
import { openAsset } from '../../src/cli/assets.ts';
import { DEFAULT_SETTINGS } from '../../src/core/settings.ts';
import { Engine } from '../../src/engine/engine.ts';
import { openStack } from '../../src/formats/open-stack.ts';
import { blobOf, fixture, intercepted, joined } from '../formats/blobs.ts';
import { buildTiff, flatPage } from '../formats/build-tiff.ts';
import { useGpu } from '../support/gpu.ts';

const host = useGpu();
const colours = { plain: new Uint8Array(1024), signed: new Uint8Array(1024) };
const camera = { width: 8, height: 8, centre: { x: 2, y: 1 }, zoom: 2 };
const ask = (engine, panels, settings = {}, frame = 0) =>
  engine.render({
    settings: { ...DEFAULT_SETTINGS, scene: 'spikes', iterations: 3, ...settings },
    frame,
    panels,
    mode: 'result',
    camera,
    colours,
    contrast: {},
  });
const calibrated = (engine) =>
  vi.waitFor(async () => expect((await ask(engine, [])).calibration).not.toBeNull(), { timeout: 60_000 });

function createEngine(cache = { get: async () => undefined, put: async () => undefined }) {
  const events = [];
  const surface = { format: 'rgba8unorm', picture: () => 'picture' };
  return {
    events,
    engine: new Engine(host.gpu, { surface, cache, asset: openAsset, emit: (event) => events.push(event) }),
  };
}

test('the first frame shows while the rest is still being indexed, and the methods follow', async () => {
  let release = () => {};
  const gate = new Promise((resolve) => {
    release = resolve;
  });
  const { engine } = createEngine();
  const pages = Array.from({ length: 9 }, (_, i) => flatPage(40 + i));
  await engine.open([intercepted(buildTiff('a.tif', pages, { gap: 1e6 }), 4e6, () => gate)]);

  const early = await ask(engine, ['blurred', 'fista']);
  expect(early).toMatchObject({
    indexed: false,
    calibration: null,
    panels: [{ picture: 'picture' }, { picture: null }],
  });
  expect((await engine.probe([{ x: 0.5, y: 0.5 }])).blurred[0]).toBe(40);

  release();
  await calibrated(engine);
  expect(await ask(engine, ['blurred', 'fista'], {}, 8)).toMatchObject({
    indexed: true,
    panels: [{}, { picture: 'picture' }],
  });
  expect((await engine.probe([{ x: 0.5, y: 0.5 }])).blurred[0]).toBe(48);
});

test('a PSF too wide for DRNN is explained in its panel, and the others go on', async () => {
  const { engine } = createEngine();
  await engine.open([fixture('made/u16_le.tif')]);
  await calibrated(engine);
  const { panels } = await ask(engine, ['fista', 'drnn'], { psf: { kind: 'gaussian', sigma: 8 } });
  expect(panels).toMatchObject([
    { picture: 'picture' },
    { picture: null, problem: expect.stringMatching(/up to 31 pixels/) },
  ]);
});

test('GPU memory goes with its stack, and a file that fails leaves the stack open', async () => {
  const before = host.gpu.bytesInUse;
  const { engine } = createEngine();
  await engine.open([fixture('made/u16_le.tif')]);
  await calibrated(engine);
  for (const sigma of [1, 1.1, 1.2]) await ask(engine, ['blurred', 'fista'], { psf: { kind: 'gaussian', sigma } });
  await expect(engine.open([blobOf('notes.tif', 'some notes')])).rejects.toThrow(/^notes.tif: /);
  expect((await ask(engine, ['blurred'])).stack.name).toBe('u16_le.tif');
  expect(host.gpu.bytesInUse).toBeGreaterThan(before);
  await engine.open([fixture('made/u8_le.tif')]);
  expect(host.gpu.bytesInUse).toBe(before);
});

test('an export waits for training, and survives a damaged, full cache and a change of settings', async () => {
  const { engine, events } = createEngine({
    get: async () => Uint8Array.of(1, 2),
    put: () => Promise.reject(new Error('no room')),
  });
  await engine.open([fixture('made/u16_le.tif')]);
  await calibrated(engine);
  let written = 0;
  const exported = engine.exportStack(
    {
      id: 1,
      method: 'bd2n2',
      settings: { ...DEFAULT_SETTINGS, scene: 'spikes', layers: 1 },
      output: { format: 'tiff' },
    },
    async (pieces) => {
      written = (await joined(pieces)).length;
    },
  );
  await vi.waitFor(() => expect(events.some(({ stage }) => stage === 'training')).toBe(true), { timeout: 60_000 });
  await ask(engine, ['blurred'], { layers: 2 });
  await exported;
  expect(written).toBeGreaterThan(5 * 37 * 21 * 4);
  expect(events.findLast(({ stage }) => stage === 'training')).toMatchObject({ done: 24, total: 24 });
  expect(events).toContainEqual({ kind: 'failed', message: expect.stringMatching(/could not keep.*no room/) });
});

const SHAKEN = { scene: null, psf: { kind: 'motion', length: 7, angle: 30 }, degrade: { noise: 2 }, iterations: 20 };

/** Asks again whenever the engine says so, as the app does. */
async function settled({ engine, events }, panels, settings) {
  for (;;) {
    const seen = events.length;
    const rendered = await ask(engine, panels, settings);
    if (rendered.calibration && !rendered.panels.some(({ pending }) => pending)) return rendered;
    await vi.waitFor(() => expect(events.length).toBeGreaterThan(seen), { timeout: 100_000 });
  }
}

test('a colour picture asks for its PSF, and then a window of it is restored, scored and exported whole', async () => {
  const opened = createEngine();
  const { engine } = opened;
  await engine.open([await openAsset('pictures/chelsea.png')]);
  expect(await settled(opened, ['blurred', 'wiener'], { scene: null })).toMatchObject({
    calibration: { kind: 'image', scene: { psf: null } },
    colour: true,
    panels: [{ picture: 'picture' }, { picture: null, problem: expect.stringMatching(/Choose the PSF/) }],
  });

  // Work for settings that have moved on must not be shown for the new ones.
  await ask(engine, ['blurred', 'fista', 'wiener'], { ...SHAKEN, psf: { kind: 'defocus', diameter: 15 } });
  const { panels, peak } = await settled(opened, ['blurred', 'fista', 'wiener'], SHAKEN);
  expect(peak).toBe(255);
  for (const panel of panels.slice(1)) expect(panel.psnr).toBeGreaterThan(panels[0].psnr + 0.5);

  const pieces = [];
  const request = { id: 1, method: 'wiener', settings: { ...DEFAULT_SETTINGS, ...SHAKEN } };
  await engine.exportStack({ ...request, output: { format: 'png', frame: 0 } }, async (all) =>
    pieces.push(await joined(all)),
  );
  const saved = await openStack([new File(pieces, 'saved.png')]);
  expect(saved.info).toMatchObject({ width: 451, height: 300, colour: true, sampleType: 'uint8' });
  let sum = 0;
  for (const channel of [0, 1, 2]) sum += (await saved.read({ channel, position: 0 }, 0, 1))[40 * 451 + 50];
  expect(Math.abs((await engine.probe([{ x: 50.5, y: 40.5 }])).wiener[0] - sum / 3)).toBeLessThan(0.6);
});

test('tuning improves the network in the background, and what it reached is kept', async () => {
  const kept = new Map();
  const cache = { get: async (key) => kept.get(key), put: async (key, bytes) => kept.set(key, bytes) };
  const settings = { ...DEFAULT_SETTINGS, ...SHAKEN, layers: 2 };
  const open = async () => {
    const opened = createEngine(cache);
    await opened.engine.open([await openAsset('pictures/camera.png')]);
    return opened;
  };
  const panelOf = async (opened) => (await settled(opened, ['bd2n2'], settings)).panels[0];
  const first = await open();
  const before = await panelOf(first);
  expect(before.network.origin).toBe('any PSF');

  await first.engine.tune('bd2n2', settings, []);
  await vi.waitFor(async () => expect((await panelOf(first)).network.training.steps).toBeGreaterThan(1), {
    timeout: 100_000,
    interval: 1000,
  });
  await first.engine.stopTuning('bd2n2');
  const after = await panelOf(first);
  expect(after.network.origin).toBe('trained here');
  expect(after.psnr).toBeGreaterThan(before.psnr);
  expect(await panelOf(await open())).toMatchObject({ network: { origin: 'cache' }, psnr: after.psnr });
});
