import type * as v from 'valibot';
import type { StackInfo } from '../../src/core/stack.ts';
import type { WorkspaceId } from '../shell/session.ts';

/** Between one workspace's stores and what a link holds of them. */
export interface Adapter<State = unknown> {
  /** What was once written must still pass, so a new field needs a default. */
  schema: v.GenericSchema<unknown, State>;
  read(): State;
  /** After the sample has opened, if the workspace shows it. */
  write(state: State, stack: StackInfo | null): void;
  reset(): void;
  stores: { subscribe(listener: () => void): () => void }[];
}

/** Each loads with its workspace's stores, which for Learn means the lessons. */
export const ADAPTERS: Record<WorkspaceId, () => Promise<{ adapter: Adapter }>> = {
  compare: () => import('./compare-link.ts'),
  unroll: () => import('./unroll-link.ts'),
  train: () => import('./train-link.ts'),
  localize: () => import('./localize-link.ts'),
  learn: () => import('./learn-link.ts'),
};

/** Learn simulates its own data. */
export function showsStack(workspace: WorkspaceId): boolean {
  return workspace !== 'learn';
}
