import { onEngineEvent, startEngine } from './engine-client.ts';
import { tell } from './messages.ts';
import { reopen } from './open.ts';
import { useSession } from './session.ts';

onEngineEvent((event) => event.kind === 'failed' && tell('error', event.message));

/** Starts an engine on the session's inputs: the sample at first, and after a breakdown whatever was open. */
export function startSession(): Promise<void> {
  const { opening, settings } = useSession.getState();
  useSession.setState({ breakdown: null, adapter: undefined, stack: null });
  startEngine();
  return reopen(opening > 0 ? settings : undefined);
}
