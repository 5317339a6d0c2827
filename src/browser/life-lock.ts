// A worker can end without any event. A lock that it holds is released however it ends.

/** Called in a worker. Resolves with the lock's name once it is held. */
export function holdLifeLock(): Promise<string> {
  const name = `life of ${crypto.randomUUID()}`;
  return new Promise((held) => void navigator.locks.request(name, () => new Promise(() => held(name))));
}

/** Resolves when the worker that holds the lock has ended. */
export async function endOfLife(name: string): Promise<void> {
  await navigator.locks.request(name, () => undefined);
}
