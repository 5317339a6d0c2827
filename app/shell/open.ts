import { InputError } from '../../src/core/errors.ts';
import type { LearnedMethod } from '../../src/core/model.ts';
import type { Settings } from '../../src/core/settings.ts';
import type { SampleId } from '../../src/engine/api.ts';
import { counted } from '../ui/format.ts';
import { sortedByUse } from './dropped-files.ts';
import { callEngine, ensureEngine } from './engine-client.ts';
import { handOver } from './handover.ts';
import { reporting, tell } from './messages.ts';
import { changeSettings, type Inputs, useSession } from './session.ts';
import { mayReplaceStack, mayRestartEngine } from './unsaved.ts';

/**
 * Settings, models and tables are known by their names, and apply to the stack that the other files make. Whatever a
 * dropped folder holds is offered as part of the stack.
 */
export async function openFiles(files: File[], inFolders: File[] = []): Promise<void> {
  const { stack: loose, settings, models, tables } = sortedByUse(files);
  const stack = [...loose, ...inFolders];
  if (stack.length > 0 && !mayReplaceStack()) return;
  const inTrain = useSession.getState().workspace === 'train';
  return loading([...files, ...inFolders], async () => {
    if (stack.length > 0) await loadStack(stack);
    for (const file of settings) await loadSettings(file);
    if (!inTrain) for (const file of models) await loadModel(file);
    else if (models.length > 0) handOver('train', models);
    if (tables.length > 0) handOver('localize', tables);
  });
}

export async function openSample(id: SampleId): Promise<void> {
  if (mayReplaceStack()) await loading(id, () => loadStack(id));
}

export function openTruth(files: File[]): Promise<void> {
  return loading(files, () => loadTruth(files));
}

export function closeModel(method: LearnedMethod): Promise<void> {
  return reporting(async () => {
    await callEngine((engine) => engine.closeModel(method));
    setModel(method, undefined);
  });
}

/** Starts an engine on the session's inputs: the sample at first, and after a breakdown whatever was open. */
export async function startSession(): Promise<void> {
  if (useSession.getState().breakdown !== null && !mayRestartEngine()) return;
  const { inputs, opening, settings } = useSession.getState();
  const { stack, truth, models } = inputs;
  return loading(stack, async () => {
    await loadStack(stack, opening > 0 ? settings : undefined);
    if (truth) await loadTruth(truth);
    for (const file of Object.values(models)) if (file) await loadModel(file);
  });
}

export async function loading(what: Inputs['stack'], load: () => Promise<void>): Promise<void> {
  const name =
    typeof what === 'string' ? 'the sample' : what.length === 1 ? what[0].name : counted(what.length, 'file');
  useSession.setState({ loading: name });
  await reporting(load);
  useSession.setState(({ loading }) => ({ loading: loading === name ? null : loading }));
}

async function loadStack(source: Inputs['stack'], settings?: Settings): Promise<void> {
  // If it was a stack that broke the engine, the way out is to open another.
  ensureEngine();
  const opened = await callEngine((engine) =>
    typeof source === 'string' ? engine.openSample(source) : engine.open(source),
  );
  useSession.setState(({ opening }) => ({
    stack: opened.stack,
    settings: settings ?? opened.settings,
    calibration: null,
    opening: opening + 1,
    inputs: { stack: source, models: {} },
  }));
}

async function loadTruth(truth: File[]): Promise<void> {
  await callEngine((engine) => engine.openTruth(truth));
  useSession.setState(({ inputs }) => ({ inputs: { ...inputs, truth } }));
}

export async function loadModel(file: File): Promise<void> {
  setModel(await callEngine((engine) => engine.openModel(file)), file);
}

function setModel(method: LearnedMethod, file: File | undefined): void {
  useSession.setState(({ inputs }) => ({ inputs: { ...inputs, models: { ...inputs.models, [method]: file } } }));
}

async function loadSettings(file: File): Promise<void> {
  const settings = await callEngine((engine) => engine.readSettings(file));
  const { stack } = useSession.getState();
  if (stack && (settings.channel >= stack.channels || settings.position >= stack.positions)) {
    const asked = `channel ${settings.channel + 1} at position ${settings.position + 1}`;
    throw new InputError(`${file.name}: these settings are for ${asked}, which ${stack.name} does not have.`);
  }
  changeSettings(settings);
  tell('news', `Now using the settings in ${file.name}.`);
}
