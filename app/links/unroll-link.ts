import { useSession } from '../shell/session.ts';
import { UNROLL_DEFAULTS, type UnrollState, UnrollStateSchema, useUnroll } from '../unroll/unroll-state.ts';
import type { Adapter } from './adapter.ts';

export const adapter: Adapter<UnrollState> = {
  schema: UnrollStateSchema,
  stores: [useUnroll],
  read() {
    const state = useUnroll.getState();
    // A dragged curve is mostly the coefficients of the model that it came from.
    const isTheirs = Boolean(useSession.getState().inputs.models.bd2n2);
    return { ...state, edits: state.edits.filter(({ method }) => !isTheirs || method !== 'bd2n2') };
  },
  write: (state, stack) => useUnroll.setState({ ...state, frame: Math.min(state.frame, (stack?.frames ?? 1) - 1) }),
  reset: () => useUnroll.setState(UNROLL_DEFAULTS),
};
