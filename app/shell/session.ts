import { create } from 'zustand';
import type { LearnedMethod } from '../../src/core/model.ts';
import { DEFAULT_SETTINGS, type Settings } from '../../src/core/settings.ts';
import type { StackInfo } from '../../src/core/stack.ts';
import type { SampleId } from '../../src/engine/api.ts';

/** What the engine was given. A new engine is brought to the same state from this. */
export interface Inputs {
  stack: SampleId | File[];
  truth?: File[];
  models: Partial<Record<LearnedMethod, File>>;
}

/** What all workspaces share. */
interface Session {
  /** Undefined while the engine starts, and null if the browser has no WebGPU. */
  adapter?: { name: string; software: boolean } | null;
  /** Why the engine can do no more. */
  breakdown: string | null;
  /** Null while the engine holds no stack. */
  stack: StackInfo | null;
  /** Counts the stacks opened, so that an answer about one is never taken for the next. */
  opening: number;
  /** What is being opened, in words. */
  loading: string | null;
  inputs: Inputs;
  settings: Settings;
}

export const useSession = create<Session>(() => ({
  breakdown: null,
  stack: null,
  opening: 0,
  loading: null,
  inputs: { stack: 'storm', models: {} },
  settings: DEFAULT_SETTINGS,
}));

export function changeSettings(change: Partial<Settings>): void {
  useSession.setState(({ settings }) => ({ settings: { ...settings, ...change } }));
}
