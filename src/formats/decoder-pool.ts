// Both ends of decoding on other threads. A host supplies only the threads.
import { type Endpoint, expose, type Remote, transfer, wrap } from 'comlink';
import { InputError, messageOf } from '../core/errors.ts';
import type { Decoders } from './decoders.ts';
import { decodePicture } from './picture/open-picture.ts';
import { decodeChunks } from './tiff/decode-chunks.ts';

/** Starts a thread that calls `serveDecoders`. `onDeath` is for one that fails to load, or crashes. */
export type StartThread = (onDeath: (cause: string) => void) => {
  endpoint: Endpoint;
  /** An idle thread must not keep a command from ending. */
  setBusy?(busy: boolean): void;
};

interface Thread extends ReturnType<StartThread> {
  remote: Remote<Decoders>;
  dead?: boolean;
  fail?(error: Error): void;
}

/** More would only wait for the disk. */
const MOST_THREADS = 8;

export function serveDecoders(endpoint?: Endpoint): void {
  const served: Decoders = {
    async chunks(task) {
      const values = await decodeChunks(task);
      return transfer(values, [values.buffer]);
    },
    async picture(name, bytes) {
      const pixels = await decodePicture(name, bytes);
      return transfer(pixels, [...new Set(pixels.planes.map(({ buffer }) => buffer))]);
    },
  };
  expose(served, endpoint);
}

/**
 * Threads start when there is work for them, and take it in the order given. One core is left to the caller.
 * With `eager`, one starts now, so that the first frame does not wait for it to load.
 */
export function decoderPool(start: StartThread, cores: number, { eager = false } = {}): Decoders {
  const idle: Thread[] = [];
  const waiting: (() => void)[] = [];
  let free = Math.max(1, Math.min(MOST_THREADS, cores - 1));

  const newThread = (): Thread => {
    const started = start((cause) => {
      thread.dead = true;
      thread.fail?.(new Error(`A decoding thread stopped: ${cause}`));
    });
    const thread: Thread = { ...started, remote: wrap<Decoders>(started.endpoint) };
    return thread;
  };

  if (eager) idle.push(newThread());

  async function onThread<T>(call: (remote: Remote<Decoders>) => Promise<T>): Promise<T> {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    let thread: Thread | undefined;
    try {
      do thread = idle.pop();
      while (thread?.dead);
      const chosen = thread ?? newThread();
      thread = chosen;
      chosen.setBusy?.(true);
      return await new Promise<T>((resolve, reject) => {
        chosen.fail = reject;
        call(chosen.remote).then(resolve, reject);
      });
    } catch (error) {
      // An error keeps its name between threads, and not its class.
      throw error instanceof Error && error.name === 'InputError' ? new InputError(messageOf(error)) : error;
    } finally {
      thread?.setBusy?.(false);
      if (thread) idle.push(Object.assign(thread, { fail: undefined }));
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  }

  return {
    chunks: (task) => onThread(async (remote) => remote.chunks(transfer(task, [task.bytes.buffer]))),
    picture: (name, bytes) => onThread(async (remote) => remote.picture(name, transfer(bytes, [bytes.buffer]))),
  };
}
