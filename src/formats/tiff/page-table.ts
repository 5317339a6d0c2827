import { MAX_CHUNKS, MAX_PLANES } from '../limits.ts';
import { refusal } from '../read-blob.ts';
import { NumberList } from './number-list.ts';
import { chunksPerPlane, type Encoding, type Page } from './page.ts';

export interface Chunk {
  encoding: Encoding;
  /** Its place among the chunks of its plane. */
  index: number;
  offset: number;
  length: number;
}

/** Where the pixels of every page of a stack lie, without an object per page. Pages are known by their id. */
export class PageTable {
  #encodings: Encoding[] = [];
  #firstChunks = new NumberList();
  #offsets = new NumberList();
  #lengths = new NumberList();

  add({ encoding, offsets, lengths }: Page): number {
    if (this.#encodings.length === MAX_PLANES) {
      throw refusal(encoding.file, `the stack has too many planes: the limit is ${MAX_PLANES}`);
    }
    if (this.#offsets.length + offsets.length > MAX_CHUNKS) {
      throw refusal(encoding.file, `the stack has too many strips or tiles: the limit is ${MAX_CHUNKS}`);
    }
    this.#firstChunks.push(this.#offsets.length);
    for (const offset of offsets) this.#offsets.push(offset);
    for (const length of lengths) this.#lengths.push(length);
    const last = this.#encodings.at(-1);
    return this.#encodings.push(last && areEqual(last, encoding) ? last : encoding) - 1;
  }

  /** The chunks that hold one sample of a page. */
  chunks(id: number, sample: number): Chunk[] {
    const encoding = this.#encodings[id];
    const length = chunksPerPlane(encoding);
    const first = this.#firstChunks.get(id) + Math.floor(sample / encoding.interleaved) * length;
    // This runs for every frame that is read, and a loop is several times as quick as `Array.from`.
    const chunks: Chunk[] = [];
    for (let index = 0; index < length; index++) {
      chunks.push({
        encoding,
        index,
        offset: this.#offsets.get(first + index),
        length: this.#lengths.get(first + index),
      });
    }
    return chunks;
  }
}

function areEqual(a: Encoding, b: Encoding): boolean {
  return a === b || (Object.keys(a) as (keyof Encoding)[]).every((key) => a[key] === b[key]);
}
