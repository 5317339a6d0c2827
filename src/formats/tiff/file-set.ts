import { InputError } from '../../core/errors.ts';
import { isTiffName } from '../../core/file-names.ts';
import type { NamedBlob } from '../../core/stack.ts';
import { shapeOf } from './page.ts';
import { PageTable } from './page-table.ts';
import { TiffFile } from './tiff-file.ts';

/** Files sampled to learn which shape of frame a folder is about. */
const VOTERS = 7;
const OME_UUID = /<(?:\w+:)?OME\s[^>]*?\bUUID=["']([^"']+)/;

function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** The files that the user gave, in order, and which of them an acquisition has yet to take. */
export class FileSet {
  readonly table = new PageTable();
  #untaken: Set<NamedBlob>;
  #byName = new Map<string, NamedBlob[]>();
  #byUuid: Map<string, NamedBlob> | undefined;
  #opened = new Map<NamedBlob, TiffFile | InputError>();

  constructor(files: NamedBlob[]) {
    this.#untaken = new Set(files);
    for (const file of files) {
      const name = baseName(file.name).toLowerCase();
      const namesakes = this.#byName.get(name);
      if (namesakes) namesakes.push(file);
      else this.#byName.set(name, [file]);
    }
  }

  /** A live view: a file taken during a loop over it is not visited. */
  get untaken(): ReadonlySet<NamedBlob> {
    return this.#untaken;
  }

  /** Letter case is a tie-breaker only, since metadata written on Windows need not match it. */
  named(path: string): NamedBlob | undefined {
    const name = baseName(path);
    const namesakes = this.#byName.get(name.toLowerCase())?.filter((file) => this.#untaken.has(file)) ?? [];
    return namesakes.find((file) => baseName(file.name) === name) ?? namesakes[0];
  }

  /** By the UUID at the root of a file's OME-XML. The first call opens every file. */
  async withUuid(uuid: string): Promise<NamedBlob | undefined> {
    if (!this.#byUuid) {
      this.#byUuid = new Map();
      for (const file of this.#untaken) {
        const tiff = await this.open(file);
        const own = tiff instanceof InputError ? null : OME_UUID.exec(await tiff.description(OME_UUID, 'opening'));
        if (own && !this.#byUuid.has(own[1])) this.#byUuid.set(own[1], file);
      }
    }
    const file = this.#byUuid.get(uuid);
    return file && this.#untaken.has(file) ? file : undefined;
  }

  take(file: NamedBlob): void {
    this.#untaken.delete(file);
    this.#opened.delete(file);
  }

  /** A file that will not open is not yet an error: it may be a stray. */
  async open(file: NamedBlob): Promise<TiffFile | InputError> {
    const tiff =
      this.#opened.get(file) ??
      (await TiffFile.open(file, this.table).catch((error: unknown) => {
        if (error instanceof InputError) return error;
        throw error;
      }));
    if (this.#untaken.has(file)) this.#opened.set(file, tiff);
    return tiff;
  }

  /** The commonest shape among a sample of the files, so that an overview that sorts first does not lead. */
  async commonShape(): Promise<string | undefined> {
    const files = [...this.#untaken].filter(isNamedAsTiff);
    const voters = Math.min(VOTERS, files.length);
    const votes = new Map<string, { files: number; bytes: number }>();
    for (let i = 0; i < voters; i++) {
      const tiff = await this.open(files[Math.floor((i * files.length) / voters)]);
      if (tiff instanceof InputError) continue;
      const vote = votes.get(shapeOf(tiff.encoding)) ?? { files: 0, bytes: 0 };
      votes.set(shapeOf(tiff.encoding), { files: vote.files + 1, bytes: vote.bytes + tiff.file.size });
    }
    return [...votes].sort(([, a], [, b]) => b.files - a.files || b.bytes - a.bytes)[0]?.[0];
  }
}

export function isNamedAsTiff(file: NamedBlob): boolean {
  return isTiffName(baseName(file.name));
}
