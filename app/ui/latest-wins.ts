/**
 * Runs `work` once at a time. However often it is asked for meanwhile, it runs once more, and reads the state as it
 * is by then. `work` deals with its own errors.
 */
export function latestWins(work: () => Promise<void>): () => void {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      // Changes that are made together are seen together.
      await Promise.resolve();
      while (wanted) {
        wanted = false;
        await work();
      }
    } finally {
      running = false;
    }
  };
}
