import { create } from 'zustand';
import type { LearnedMethod } from '../../src/core/model.ts';
import type { SceneKind } from '../../src/core/scene.ts';
import { type Calibration, DEFAULT_SETTINGS, type Settings } from '../../src/core/settings.ts';
import type { StackInfo } from '../../src/core/stack.ts';
import type { SampleId } from '../../src/engine/api.ts';

/** What the engine was given. A new engine is brought to the same state from this. */
export interface Inputs {
  stack: SampleId | File[];
  truth?: File[];
  models: Partial<Record<LearnedMethod, File>>;
}

export type WorkspaceId = 'compare' | 'unroll' | 'train' | 'localize' | 'learn';

/** Dropped files that wait for their workspace: see handover.ts. */
export interface Handed {
  /** Tables. */
  localize: File[];
  /** Models that were dropped while it was on screen. */
  train: File[];
}

/** What all workspaces share. */
interface Session {
  workspace: WorkspaceId;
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
  handed: Handed;
  settings: Settings;
  /** The latest for this stack. It outlasts a new survey, so that controls do not vanish under the pointer. */
  calibration: Calibration | null;
}

export const useSession = create<Session>(() => ({
  workspace: 'compare',
  breakdown: null,
  stack: null,
  opening: 0,
  loading: null,
  inputs: { stack: 'storm', models: {} },
  handed: { localize: [], train: [] },
  settings: DEFAULT_SETTINGS,
  calibration: null,
}));

export function changeSettings(change: Partial<Settings>): void {
  useSession.setState(({ settings }) => ({ settings: { ...settings, ...change } }));
}

/** Undefined until the stack has been surveyed. */
export function kindOf({ settings, calibration }: Session): SceneKind | undefined {
  return settings.scene ?? calibration?.kind;
}

export function needsPsf(session: Session): boolean {
  return kindOf(session) === 'image' && !session.settings.psf;
}

/** Null lets the engine guess. What means something else for another kind of scene goes back to its default. */
export function changeScene(scene: SceneKind | null): void {
  const { lambda, iterations, balance, richardsonLucyIterations, background, degrade, linearLight } = DEFAULT_SETTINGS;
  changeSettings({ scene, lambda, iterations, balance, richardsonLucyIterations, background, degrade, linearLight });
}
