import { beforeAll, expect, test, vi } from 'vitest';
import { openGpu } from '../../src/cli/adapter.ts';
import { openAsset } from '../../src/cli/assets.ts';
import { DEFAULT_SETTINGS } from '../../src/core/settings.ts';
import { Engine } from '../../src/engine/engine.ts';
import { Latest } from '../../src/engine/localize/latest.ts';
import { SharedWork } from '../../src/engine/localize/shared-work.ts';
import { TableDesk } from '../../src/engine/localize/table-desk.ts';
import { LocalizeWorkspace } from '../../src/engine/localize/workspace.ts';
import { blinkingFiles } from '../localize/blinking-files.ts';
import { loseDeviceAt } from '../support/frail-gpu.ts';

const FRAMES = 30;
const BLANK = 7;
const chosen = (localize = {}) => ({
  ...DEFAULT_SETTINGS,
  localize: { ...DEFAULT_SETTINGS.localize, method: 'gaussian', pixelSizeNm: 100, ...localize },
});
/** The same frames under another name, so that the run is another. */
const ALL = { first: 0, count: FRAMES };

let engine: Engine<string>;
let workspace: LocalizeWorkspace<string>;
let files: Awaited<ReturnType<typeof blinkingFiles>>;
let onChange = () => {};
const desk = new TableDesk();

beforeAll(async () => {
  files = await blinkingFiles({ frames: FRAMES }, [BLANK]);
  const cache = { get: async () => undefined, put: async () => undefined };
  const surface = { format: 'rgba8unorm', picture: () => 'picture' };
  engine = new Engine(await openGpu({ defaultLimits: true }), { surface, cache, asset: openAsset, emit: () => {} });
  await engine.open([new File([files.movie.bytes], 'movie.tif')]);
  workspace = new LocalizeWorkspace(engine, desk, () => onChange());
  return async () => {
    await workspace.dispose();
    engine.gpu.dispose();
  };
});

const until = (settings, holds, frame = null) =>
  vi.waitUntil(
    () => {
      const status = workspace.status(settings, frame);
      return holds(status) && status;
    },
    { timeout: 100_000 },
  );

async function ended(settings) {
  const status = await until(settings, ({ runs }) => runs.gaussian.analysis.current || runs.gaussian.failure);
  return { ...status.runs.gaussian, rows: desk.rows(workspace.order('gaussian'), 0, 1e6) };
}

/** `afterFirst` is called once, between the first two batches. */
async function run(settings, afterFirst?) {
  await workspace.start(settings, ['gaussian']);
  onChange = () => {
    if (!workspace.status(settings, null).runs.gaussian?.done) return;
    onChange = () => {};
    afterFirst?.();
  };
  return ended(settings).finally(() => (onChange = () => {}));
}

test('a pixel size is never assumed, and frames that the movie lacks are refused', async () => {
  await expect(workspace.start(chosen({ pixelSizeNm: null }), ['gaussian'])).rejects.toThrow('no pixel size');
  await expect(workspace.start(chosen({ frames: { first: 25, count: 6 } }), ['gaussian'])).rejects.toThrow(
    'no frame 31; it has 30',
  );
});

test('a run finds the molecules, counts the blank frame, and agrees with the preview', async () => {
  await workspace.openTruth(new File([files.truth.bytes], 'truth.csv'), 100);
  const { rows, ...status } = await run(chosen());
  expect(status).toMatchObject({ state: 'finished', done: FRAMES, found: rows.count, passedOver: { frames: 1 } });
  expect(status.table.value.perFrame.found[BLANK]).toBe(0);
  expect(status.analysis.value.score.jaccard).toBeGreaterThan(60);
  expect(status.analysis.value.score.rmseNm).toBeLessThan(20);

  const { preview } = await until(chosen(), ({ preview }) => preview.current, 3);
  const inFrame = [...rows.x].filter((_, row) => rows.frame[row] === 3);
  expect(inFrame.length).toBeGreaterThan(0);
  expect(inFrame).toEqual(
    [...preview.value.spots].filter((_, i) => i % 2 === 0).map((x) => expect.closeTo(100 * x, 1)),
  );
});

test('a cancel keeps what was found, and the run then goes on to the same table', async () => {
  const whole = await run(chosen());
  const part = await run(chosen({ frames: ALL }), () => workspace.cancel());
  expect(part).toMatchObject({ state: 'cancelled', done: 4, settings: { localize: { frames: { count: 4 } } } });
  expect(part.rows.x).toEqual(whole.rows.x.filter((_, row) => whole.rows.frame[row] < 4));
  expect((await run(chosen({ frames: ALL }))).rows).toEqual(whole.rows);
});

test('on a lost device a run goes on from its last batch, and the panels are drawn again', async () => {
  const whole = await run(chosen({ frames: ALL }));
  const camera = { width: 48, height: 40, zoom: 2, centre: { x: 12, y: 10 } };
  const colours = { plain: new Uint8Array(1024), signed: new Uint8Array(1024) };
  const drawsAll = () =>
    vi.waitFor(
      async () => {
        const panels = await workspace.draw({ panels: ['widefield', 'gaussian'], camera, colours, brightness: 1 });
        expect(panels).toMatchObject([0, 1].map(() => ({ picture: 'picture', pending: false })));
      },
      { timeout: 60_000 },
    );
  await drawsAll();
  let restore = () => {};
  const again = await run(chosen(), () => (restore = loseDeviceAt(3))).finally(() => restore());
  expect(again).toMatchObject({ state: 'finished', recoveries: 1, passedOver: whole.passedOver });
  expect(again.rows).toEqual(whole.rows);
  await drawsAll();
});

test('the table follows the camera, the pixel size and the filters, and says when the fit is outdated', async () => {
  const before = await run(chosen());
  const camera = { ...DEFAULT_SETTINGS.localize.camera, gain: 4 };
  const once = await ended(chosen({ camera }));
  const twice = await ended(chosen({ camera: { ...camera, gain: 2 }, pixelSizeNm: 50 }));
  expect([twice.outdated, twice.seconds]).toEqual([false, before.seconds]);
  expect(twice.rows.intensity[0] / once.rows.intensity[0]).toBeCloseTo(2, 4);
  expect(twice.rows.x[0]).toBeCloseTo(before.rows.x[0] / 2, 2);

  const filtered = await ended(chosen({ filters: { x: [null, 1200] } }));
  expect(filtered.rows.x).toEqual(before.rows.x.filter((x) => x <= 1200));
  expect((await ended(chosen())).rows).toEqual(before.rows);

  const region = { left: 0, top: 0, width: 12, height: 12 };
  expect(await ended(chosen({ region }))).toMatchObject({ outdated: true, settings: { localize: { region: null } } });
});

test('only the latest work is done, and an earlier value is never given as current', async () => {
  const begun = [];
  const latest = new Latest(() => {});
  const get = (key) =>
    latest.get(key, async () => {
      begun.push(key);
      return key;
    });
  for (const key of 'abc') get(key);
  await vi.waitUntil(() => get('c').current);
  expect(begun).toEqual(['a', 'c']);
  expect(get('d')).toEqual({ value: 'c', current: false });
});

test('shared work goes on while anyone waits for it, and no longer', async () => {
  const shared = new SharedWork();
  const signals = [];
  const users = [new AbortController(), new AbortController()];
  const waits = users.map(({ signal }) => shared.get('key', signal, (stop) => new Promise(() => signals.push(stop))));
  for (const [i, user] of users.entries()) {
    user.abort();
    await expect(waits[i]).rejects.toThrow('Cancelled');
    expect(signals.map(({ aborted }) => aborted)).toEqual([i === 1]);
  }
});
