// From the stores to a fragment, and from a fragment to checked state.
import * as v from 'valibot';
import { InputError } from '../../src/core/errors.ts';
import { useSession, type WorkspaceId } from '../shell/session.ts';
import { ADAPTERS, type Adapter, showsStack } from './adapter.ts';
import { fragmentOf, type Link } from './link-text.ts';
import { readSession, SessionSchema, type SessionState } from './session-link.ts';

export interface CheckedState {
  /** Of a workspace that shows the stack. */
  session?: SessionState;
  own: unknown;
}

/** `leftOut` is null if the stack itself is the user's. The link then holds only the workspace. */
export async function currentLink(): Promise<{ fragment: string; leftOut: string[] | null }> {
  const { workspace } = useSession.getState();
  const { adapter } = await ADAPTERS[workspace]();
  const shared = showsStack(workspace) ? readSession() : { session: undefined, leftOut: [] };
  if (!shared) return { fragment: await fragmentOf({ workspace }), leftOut: null };
  // Only what the schemas name goes out, and no link is made that would be refused.
  const result = v.safeParse(schemaOf(workspace, adapter), { session: shared.session, own: adapter.read() });
  if (!result.success) throw new InputError(`A link cannot hold this: ${result.issues[0].message}.`);
  return { fragment: await fragmentOf({ workspace, state: result.output }), leftOut: shared.leftOut };
}

export function checkedState({ workspace, state }: Link, adapter: Adapter): CheckedState {
  const result = v.safeParse(schemaOf(workspace, adapter), state, { abortEarly: true });
  if (result.success) return result.output;
  // The link's own words stay off the screen, since anyone can write them.
  throw new InputError('This link holds something that this version of Resolvent does not know.');
}

function schemaOf(workspace: WorkspaceId, { schema }: Adapter): v.GenericSchema<unknown, CheckedState> {
  return v.strictObject({ session: showsStack(workspace) ? SessionSchema : v.optional(v.never()), own: schema });
}
