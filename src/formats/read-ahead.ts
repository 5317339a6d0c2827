import type { NamedBlob } from '../core/stack.ts';
import { readBlob } from './read-blob.ts';

/** A Blob read in Chromium costs about as much as this many bytes, so shorter gaps are read, not skipped. */
export const CHEAP_GAP = 256 * 1024;

const SMALLEST_WINDOW = 16 * 1024;
const LARGEST_WINDOW = 4 * 1024 * 1024;
/** Directories, their strip tables and shared values may each lie in a different part of the file. */
const WINDOWS = 3;

/** Serves the many small reads of indexing from few Blob reads. The window doubles while the reads stay close. */
export class ReadAhead {
  readonly file: NamedBlob;
  #windows: { start: number; bytes: Uint8Array }[] = [];

  constructor(file: NamedBlob) {
    this.file = file;
  }

  /** The bytes asked for, or undefined if the file ends before they do. */
  async bytes(start: number, length: number): Promise<Uint8Array | undefined> {
    const end = start + length;
    if (end > this.file.size) return undefined;
    if (length > LARGEST_WINDOW) return readBlob(this.file, start, end);

    let size = SMALLEST_WINDOW;
    for (const window of this.#windows) {
      if (start < window.start) continue;
      const windowEnd = window.start + window.bytes.length;
      if (end <= windowEnd) return window.bytes.subarray(start - window.start, end - window.start);
      if (start < windowEnd + CHEAP_GAP) size = Math.max(size, Math.min(2 * window.bytes.length, LARGEST_WINDOW));
    }
    const bytes = await readBlob(this.file, start, Math.min(start + Math.max(size, length), this.file.size));
    this.#windows = [{ start, bytes }, ...this.#windows.slice(0, WINDOWS - 1)];
    return bytes.subarray(0, length);
  }

  release(): void {
    this.#windows = [];
  }
}
