import type { Job } from '../../gpu/job.ts';

const STRETCH_MS = 30;

/** Runs long work on the CPU, and at its pauses lets the thread's messages and more urgent jobs through. */
export async function paced<T>(job: Job, steps: Generator<void, T>): Promise<T> {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve));
    await job.checkpoint();
    const end = performance.now() + STRETCH_MS;
    do {
      const step = steps.next();
      if (step.done) return step.value;
    } while (performance.now() < end);
  }
}
