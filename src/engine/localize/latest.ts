import { Cancelled, messageOf } from '../../core/errors.ts';
import type { Outcome } from './api.ts';

type Work<T> = (signal: AbortSignal) => Promise<T>;

/** Background work of which only the latest matters. One piece runs at a time, and a key says all that decides it. */
export class Latest<T> {
  private wanted: { key: string; work: Work<T> } | undefined;
  private running: { key: string; stop: AbortController } | undefined;
  private ended: { key: string; value?: T; failure?: string } | undefined;

  constructor(private readonly onEnd: () => void) {}

  get busy(): boolean {
    return this.running !== undefined;
  }

  /** The last that there was, whatever its key. */
  get value(): T | undefined {
    return this.ended?.value;
  }

  /** Does not wait. */
  get(key: string, work: Work<T>): Outcome<T> {
    this.wanted = { key, work };
    if (this.running?.key !== key) this.running?.stop.abort();
    this.proceed();
    if (this.ended?.key !== key) return { value: this.value, current: false };
    const { value, failure } = this.ended;
    return { value, failure, current: failure === undefined };
  }

  stop(): void {
    this.wanted = undefined;
    this.running?.stop.abort();
  }

  private proceed(): void {
    if (this.running || !this.wanted || this.ended?.key === this.wanted.key) return;
    const { key, work } = this.wanted;
    const stop = new AbortController();
    this.running = { key, stop };
    void work(stop.signal)
      .then(
        (value) => {
          this.ended = { key, value };
        },
        (error) => {
          if (!(error instanceof Cancelled && stop.signal.aborted)) this.ended = { key, failure: messageOf(error) };
        },
      )
      .then(() => {
        this.running = undefined;
        this.proceed();
        this.onEnd();
      });
  }
}

export function mapped<From, To>(outcome: Outcome<From>, convert: (value: From) => To): Outcome<To> {
  return { ...outcome, value: outcome.value === undefined ? undefined : convert(outcome.value) };
}

/** Lets the thread answer its messages, one of which may end the work. */
export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  if (signal.aborted) throw new Cancelled('Cancelled');
}
