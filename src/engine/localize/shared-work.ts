import { Cancelled } from '../../core/errors.ts';
import { unlessCancelled } from '../cancellable.ts';

interface Entry<T> {
  result: Promise<T>;
  stop: AbortController;
  waiting: number;
  done: boolean;
}

const MOST_KEPT = 6;

/** Slow work that is done once for all who want it, and stopped when nobody waits for it any more. */
export class SharedWork<T> {
  private readonly entries = new Map<string, Entry<T>>();

  async get(key: string, signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (signal.aborted) throw new Cancelled('Cancelled');
    const entry = this.entries.get(key) ?? this.begin(key, work);
    entry.waiting++;
    try {
      return await unlessCancelled(entry.result, signal);
    } finally {
      // A failure is forgotten too, so that the work can be tried again.
      if (--entry.waiting === 0 && !entry.done) {
        entry.stop.abort();
        this.entries.delete(key);
      }
    }
  }

  private begin(key: string, work: (signal: AbortSignal) => Promise<T>): Entry<T> {
    for (const [old, { done }] of this.entries) if (done && this.entries.size >= MOST_KEPT) this.entries.delete(old);
    const stop = new AbortController();
    const result = work(stop.signal).then((value) => {
      entry.done = true;
      return value;
    });
    const entry = { result, stop, waiting: 0, done: false };
    this.entries.set(key, entry);
    return entry;
  }
}
