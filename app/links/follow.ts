import { create } from 'zustand';
import { messageOf } from '../../src/core/errors.ts';
import type { SampleId } from '../../src/engine/api.ts';
import { tell } from '../shell/messages.ts';
import { openSample } from '../shell/open.ts';
import { useSession } from '../shell/session.ts';
import { ADAPTERS, showsStack } from './adapter.ts';
import { linkOf } from './link-text.ts';
import { checkedState } from './links.ts';
import { writeSession } from './session-link.ts';

/** How many links are being followed. No workspace is shown meanwhile, so none starts on half a state. */
export const useFollowing = create(() => ({ count: 0 }));

/** A link that cannot be read changes nothing. `isFirst` is for the link that the page was loaded with. */
export function follow(fragment: string, isFirst: boolean): Promise<void> {
  return whileHidden(async () => {
    const { loading } = useSession.getState();
    try {
      const link = await linkOf(fragment);
      const { adapter } = await ADAPTERS[link.workspace]();
      const state = link.state === undefined ? undefined : checkedState(link, adapter);
      if (state?.session) {
        // Files that were dropped while the link was being read come first.
        const now = useSession.getState();
        const isOvertaken = (now.loading ?? loading) !== loading || (isFirst && typeof now.inputs.stack !== 'string');
        if (isOvertaken || !(await opened(state.session.sample))) return;
        writeSession(state.session);
      }
      if (state) adapter.write(state.own, useSession.getState().stack);
      useSession.setState({ workspace: link.workspace });
    } catch (error) {
      tell('error', `${messageOf(error)} ${isFirst ? 'Here is a fresh start instead.' : 'It was not followed.'}`);
    }
  });
}

/** The workspace as it first was, on the sample with its own settings. In Learn it is the step on screen. */
export async function reset(): Promise<void> {
  const { workspace, inputs } = useSession.getState();
  const { adapter } = await ADAPTERS[workspace]();
  const { stack } = inputs;
  if (!showsStack(workspace)) adapter.reset();
  else if (typeof stack === 'string') await whileHidden(async () => void ((await opened(stack)) && adapter.reset()));
}

/** False if it failed, the user kept their work, or something else was opened meanwhile. */
async function opened(sample: SampleId): Promise<boolean> {
  const before = useSession.getState().opening;
  await openSample(sample);
  const { opening, inputs } = useSession.getState();
  return opening > before && inputs.stack === sample;
}

async function whileHidden(work: () => Promise<void>): Promise<void> {
  useFollowing.setState(({ count }) => ({ count: count + 1 }));
  try {
    await work();
  } finally {
    useFollowing.setState(({ count }) => ({ count: count - 1 }));
  }
}
