import './page.ts';
import { readFileSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { useCompare } from '../../app/compare/compare-state.ts';
import { useLearn } from '../../app/learn/learn-state.ts';
import { ADAPTERS } from '../../app/links/adapter.ts';
import { fragmentOf, linkOf } from '../../app/links/link-text.ts';
import { checkedState, currentLink } from '../../app/links/links.ts';
import { writeSession } from '../../app/links/session-link.ts';
import { useLocalize } from '../../app/localize/localize-state.ts';
import { changeSketch } from '../../app/psf/choices.ts';
import { usePsfEditor } from '../../app/psf/editor-state.ts';
import { changeSettings, useSession } from '../../app/shell/session.ts';
import { useTrain } from '../../app/train/train-state.ts';
import { useUnroll } from '../../app/unroll/unroll-state.ts';
import { useView } from '../../app/viewer/view.ts';
import { InputError } from '../../src/core/errors.ts';
import { DEFAULT_SETTINGS } from '../../src/core/settings.ts';
import { localizeSettings, STACK, STORES, settings, sketchOf } from './states.ts';

const stores = {
  compare: useCompare,
  view: useView,
  unroll: useUnroll,
  train: useTrain,
  localize: useLocalize,
  learn: useLearn,
};
const WORKSPACES = Object.keys(ADAPTERS);
const STORED = JSON.parse(readFileSync('tests/fixtures/stored/links-v1.json', 'utf8'));

function freshPage(workspace = 'compare', sample = 'storm') {
  for (const store of [useSession, usePsfEditor, ...Object.values(stores)])
    store.setState(store.getInitialState(), true);
  useSession.setState({ workspace, stack: STACK, opening: 1, inputs: { stack: sample, models: {} } });
}

/** As the app follows it, but for the engine's opening of the sample. */
async function restore(fragment) {
  const link = await linkOf(fragment);
  const { adapter } = await ADAPTERS[link.workspace]();
  const { session, own } = checkedState(link, adapter);
  freshPage(link.workspace, session?.sample);
  if (session) writeSession(session);
  adapter.write(own, STACK);
}

const textOf = (fragment) => inflateSync(Buffer.from(fragment.split('/')[2], 'base64url')).toString();

async function altered(workspace, change) {
  freshPage(workspace);
  const { state } = await linkOf((await currentLink()).fragment);
  change(state);
  return fragmentOf({ workspace, state });
}

beforeEach(() => freshPage());

test.each(WORKSPACES)('any state of %s comes back from its link', (workspace) => {
  const sample = fc.constantFrom('storm', 'spikes', 'photograph', 'micrograph');
  const sketch = fc.option(sketchOf(fc.constantFrom(5, 21)), { freq: 2 });
  const property = fc.asyncProperty(
    STORES[workspace],
    sample,
    settings,
    localizeSettings,
    sketch,
    async (contents, sample, chosen, localize, sketch) => {
      freshPage(workspace, sample);
      changeSettings({ ...chosen, localize: { ...DEFAULT_SETTINGS.localize, ...localize } });
      if (sketch) changeSketch(sketch);
      for (const [name, content] of Object.entries(contents)) stores[name].setState(content);
      const snapshot = () => ({
        stores: Object.values(stores).map((store) => store.getState()),
        session: workspace === 'learn' ? useSession.getState().workspace : useSession.getState(),
      });
      const before = snapshot();
      const { fragment, leftOut } = await currentLink();
      expect(leftOut).toEqual([]);
      expect(fragment).toMatch(new RegExp(`^#v1/${workspace}/[\\w-]+$`));
      await restore(fragment);
      expect(snapshot()).toEqual(before);
    },
  );
  return fc.assert(property, { seed: 1, numRuns: workspace === 'learn' ? 200 : 50 });
});

test.each(STORED)('a stored link of version 1 still opens: $about', async ({ fragment, session, ...contents }) => {
  await restore(fragment);
  expect(useSession.getState()).toMatchObject(session);
  for (const [name, store] of Object.entries(stores)) expect(store.getState()).toMatchObject(contents[name] ?? {});
});

describe('the user’s own', () => {
  const file = new File([], 'patient-17.tif');

  test.each(WORKSPACES.filter((id) => id !== 'learn'))(
    'stack leaves only the workspace in a link to %s',
    async (workspace) => {
      useSession.setState({ workspace, inputs: { stack: [file], models: {} } });
      expect(await currentLink()).toEqual({ fragment: `#v1/${workspace}`, leftOut: null });
    },
  );

  test('stack and settings are not in a link to a lesson', async () => {
    useSession.setState({ workspace: 'learn', inputs: { stack: [file], models: {} } });
    expect(Object.keys(JSON.parse(textOf((await currentLink()).fragment)))).toEqual(['own']);
  });

  test('PSF, truth, model and dark frames are left out of a link to a sample, and named', async () => {
    const { localize } = DEFAULT_SETTINGS;
    useSession.setState({ workspace: 'unroll', inputs: { stack: 'storm', truth: [file], models: { bd2n2: file } } });
    // An earlier drawing must not make the file's kernel pass for one.
    changeSketch({ size: 5, strokes: [[{ x: 0, y: 0 }]] });
    changeSettings({
      psf: { kind: 'measured', width: 1, height: 1, values: [4321] },
      localize: { ...localize, camera: { ...localize.camera, dark: { name: file.name, offset: 4321, readNoise: 2 } } },
    });
    useUnroll.setState({
      edits: [{ method: 'bd2n2', layer: 1, group: 0, curve: { threshold: 4321, coefficients: [1, 0, 0, 0, 0] } }],
    });
    const { fragment, leftOut } = await currentLink();
    expect(leftOut).toEqual(['PSF', 'truth', 'models', 'dark frames']);
    expect(textOf(fragment)).toContain('"sample":"storm"');
    expect(textOf(fragment)).not.toMatch(/patient|4321|sketch/);
  });
});

describe('a bad link is refused', () => {
  test.each([
    ['#v2/compare/abc', /newer version/],
    ['#v10/a-new-form?x=1', /newer version/],
    ['#v0/compare', /not a link/],
    ['#v1/constructor', /not a link/],
    ['#introduction', /not a link/],
    [`#v1/compare/${'A'.repeat(100_000)}`, /not a link/],
    ['#v1/compare/', /damaged/],
    ['#v1/compare/%%%', /damaged/],
  ])('%.30s', (fragment, message) => expect(restore(fragment)).rejects.toThrow(message));

  test('if it is cut short anywhere, and never taken for another state if a character changes', async () => {
    const { fragment } = await currentLink();
    const { state } = await linkOf(fragment);
    for (let i = '#v1/compare/'.length; i < fragment.length; i++) {
      await expect(linkOf(fragment.slice(0, i))).rejects.toThrow(/damaged/);
      const changed = fragment.slice(0, i) + (fragment[i] === 'A' ? 'B' : 'A') + fragment.slice(i + 1);
      // The last character has spare bits.
      const outcome = await linkOf(changed).catch((error) => error);
      if (!(outcome instanceof InputError)) expect(outcome.state).toEqual(state);
    }
  });

  test.each([
    ['compare', 'an unknown sample', ({ session }) => Object.assign(session, { sample: '../secret' })],
    ['compare', 'no sample', (state) => delete state.session],
    [
      'compare',
      'a kernel',
      ({ session }) => Object.assign(session.settings, { psf: { kind: 'measured', width: 1, height: 1, values: [1] } }),
    ],
    ['compare', 'a channel too many', ({ session }) => Object.assign(session.settings, { channel: 3 })],
    ['compare', 'a panel twice', ({ own }) => own.panels.fill('fista')],
    ['compare', 'an empty contrast', ({ own }) => Object.assign(own.contrast, { input: [1, 1] })],
    ['localize', 'no zoom', ({ own }) => Object.assign(own.view, { aim: { centre: { x: 0, y: 0 }, zoom: 0 } })],
    ['unroll', 'a negative layer', ({ own }) => Object.assign(own, { layer: -1 })],
    ['train', 'no steps', ({ own }) => Object.assign(own, { steps: 0 })],
    ['learn', 'an unknown step', ({ own }) => Object.assign(own, { step: 'gone' })],
    ['learn', 'a spike outside', ({ own }) => Object.assign(own.values, { spikes: [{ x: 32, y: 0, brightness: 99 }] })],
    ['learn', 'a fourth option', ({ own }) => Object.assign(own, { prediction: 3 })],
  ])('to %s with %s', async (workspace, _, change) => {
    await expect(restore(await altered(workspace, change))).rejects.toThrow(InputError);
  });

  test('whatever JSON it holds', () => {
    const property = fc.asyncProperty(
      fc.constantFrom(...WORKSPACES),
      fc.jsonValue(),
      fc.boolean(),
      async (workspace, junk, isInside) => {
        const fragment = isInside
          ? await altered(workspace, (state) => Object.assign(state, { own: junk }))
          : await fragmentOf({ workspace, state: junk });
        await expect(restore(fragment)).rejects.toThrow(InputError);
      },
    );
    return fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

test('places beyond the sample are brought onto it', async () => {
  const far = { x: 1e6, y: -5 };
  await restore(
    await altered('compare', ({ own }) =>
      Object.assign(own, { line: [far, far], view: { frame: 999, aim: { centre: far, zoom: 3 } } }),
    ),
  );
  expect(useView.getState()).toMatchObject({
    frame: 299,
    aim: { centre: { x: 96, y: 0 }, zoom: 6 },
    line: Array(2).fill({ x: 95, y: 0 }),
  });
});

test('a lesson whose knobs have changed still opens', async () => {
  await restore(await altered('learn', ({ own }) => Object.assign(own.values, { sigma: 1.234, retired: 7 })));
  expect(useLearn.getState().work['blur/spot'].values).toEqual({ sigma: 1.2 });
});

test('no link is made that would be refused', async () => {
  changeSketch({ size: 5, strokes: [Array(4001).fill({ x: 0, y: 0 })] });
  await expect(currentLink()).rejects.toThrow('A link cannot hold this: The drawing is too long.');
});
