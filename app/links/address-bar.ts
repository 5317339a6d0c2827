import { startSession } from '../shell/open.ts';
import { useSession } from '../shell/session.ts';
import { latestWins } from '../ui/latest-wins.ts';
import { ADAPTERS, type Adapter } from './adapter.ts';
import { follow, useFollowing } from './follow.ts';
import { fragmentOf } from './link-text.ts';
import { currentLink } from './links.ts';

/** Safari refuses more than 100 changes of address in 30 seconds. */
const REST_MS = 350;

/** Starts the session from the page's address, and from then on keeps each in step with the other. */
export function startFromAddress(): void {
  window.addEventListener('hashchange', () => location.hash && void follow(location.hash, false));
  // Until something changes, a plain address stays plain, so that a bookmark of it does not pin today's defaults.
  const untouched = location.hash ? undefined : fragmentNow();
  const watched = new Set<Adapter>();
  const update = latestWins(async () => {
    await new Promise((resolve) => setTimeout(resolve, REST_MS));
    const { workspace } = useSession.getState();
    const adapter = (await ADAPTERS[workspace]().catch(() => undefined))?.adapter;
    if (adapter && !watched.has(adapter)) {
      watched.add(adapter);
      for (const store of adapter.stores) store.subscribe(update);
    }
    const [before, fragment, first] = [location.hash, await fragmentNow(), await untouched];
    const isIdle = useFollowing.getState().count === 0 && useSession.getState().opening > 0;
    if (isIdle && location.hash === before && fragment !== (before || first)) history.replaceState(null, '', fragment);
  });
  for (const store of [useSession, useFollowing]) store.subscribe(update);
  void startSession();
  if (location.hash) void follow(location.hash, true);
}

/** An address must never stand for another state than the one on screen. */
function fragmentNow(): Promise<string> {
  const { workspace } = useSession.getState();
  return currentLink().then(
    ({ fragment }) => fragment,
    () => fragmentOf({ workspace }),
  );
}
