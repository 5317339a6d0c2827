import type { NamedBlob } from '../../core/stack.ts';
import { MAX_PLANES } from '../limits.ts';
import { refusal, remark } from '../read-blob.ts';
import {
  type Container,
  type Damage,
  type Directory,
  findField,
  openContainer,
  readDirectory,
  readOrientation,
  readText,
} from './directory.ts';
import { NumberList } from './number-list.ts';
import { contiguousBytes, type Encoding, isAuxiliary, type Page, pageOf, shapeOf, sizeOf } from './page.ts';
import type { PageTable } from './page-table.ts';
import { MetadataTag, StorageTag } from './tags.ts';

interface ContiguousPlanes {
  planes: number;
  bytes: number;
  /** The directory of whatever was appended after them, or 0. */
  after: number;
}

const NOT_A_PLANE = -1;
/** Enough to tell whose description it is without reading megabytes of XML. */
const DESCRIPTION_HEAD = 2048;

/** One file's chain of directories, followed only as far as has been asked. */
export class TiffFile {
  readonly container: Container;
  /** The first directory that is not a thumbnail. Pages of another shape are not planes. */
  readonly lead: Directory;
  readonly encoding: Encoding;
  /** The lead's, which holds for every page. */
  readonly orientation: number;
  /** Called with each plane's directory as it is found. */
  onPlane?: (id: number, directory: Directory) => Promise<void>;

  #first: Directory;
  #leadPage: Page;
  #table: PageTable;
  #next: number;
  #visited = new Set<number>();
  #byDirectory = new NumberList();
  #planes = new NumberList();
  #contiguous: ContiguousPlanes | undefined;
  #otherShapes = 0;
  #damage: string | undefined;

  static async open(file: NamedBlob, table: PageTable): Promise<TiffFile> {
    const container = await openContainer(file);
    const first = await readDirectory(container, container.firstOffset);
    if ('damage' in first) throw refusal(file, `the first frame cannot be read: ${first.damage}`);
    container.statesRawSizes = findField(first, MetadataTag.lsm) !== undefined;
    const second = first.next === 0 ? undefined : await readDirectory(container, first.next);
    const lead = second && !('damage' in second) && isThumbnailOf(first, second) ? second : first;
    const page = pageOf(container, lead);
    if ('damage' in page) throw refusal(file, `the first frame cannot be read: ${page.damage}`);
    return new TiffFile(container, first, lead, page, await readOrientation(container, lead), table);
  }

  private constructor(
    container: Container,
    first: Directory,
    lead: Directory,
    page: Page,
    orientation: number,
    table: PageTable,
  ) {
    this.orientation = orientation;
    this.container = container;
    this.lead = lead;
    this.encoding = page.encoding;
    this.#first = first;
    this.#leadPage = page;
    this.#table = table;
    this.#next = first.offset;
  }

  get file(): NamedBlob {
    return this.encoding.file;
  }

  /** The first description whose opening matches, or '' if none does. */
  async description(opening: RegExp, extent: 'whole' | 'opening' = 'whole'): Promise<string> {
    for (const field of new Set([...this.lead.fields, ...this.#first.fields])) {
      if (field.tag !== MetadataTag.description) continue;
      const head = await readText(this.container, { ...field, count: Math.min(field.count, DESCRIPTION_HEAD) });
      if (opening.test(head)) return extent === 'whole' ? readText(this.container, field) : head;
    }
    return '';
  }

  /**
   * The metadata promises this many planes. ImageJ, MetaMorph and tifffile may store them back to back behind one
   * directory. If this file does, they are found by arithmetic and the chain is not followed.
   */
  async expectPlanes(planes: number): Promise<void> {
    const bytes = contiguousBytes(this.#leadPage);
    if (bytes === undefined || planes < 2) return;
    const start = this.#leadPage.offsets[0];
    const end = start + planes * bytes;
    const { next, offset } = this.lead;
    if ((offset > start && offset < end) || (next !== 0 && next < end)) return;

    // Such writers space the other directories evenly, so the last can be checked without visiting the rest.
    // If they are absent or cut off, the metadata is all there is to go by.
    const second = next === 0 ? undefined : await readDirectory(this.container, next);
    let after = 0;
    if (second && !('damage' in second)) {
      const spacing = Math.max(0, second.next - next);
      const lastAt = next + (planes - 2) * spacing;
      const last = await readDirectory(this.container, lastAt);
      if ('damage' in last) {
        if (lastAt + spacing <= this.file.size || pixelsAt(second) !== start + bytes) return;
      } else {
        if (pixelsAt(last) !== end - bytes) return;
        after = last.next;
      }
    }
    if (Math.min(planes, (this.file.size - start) / bytes) > MAX_PLANES) {
      throw refusal(this.file, `it has ${planes} planes; the limit is ${MAX_PLANES}`);
    }
    this.#contiguous = { planes, bytes, after };
  }

  /** The id of the file's nth plane, or undefined if it has fewer. */
  async plane(index: number): Promise<number | undefined> {
    while (this.#next !== 0 && index >= this.#planes.length) await this.#advance();
    return index < this.#planes.length ? this.#planes.get(index) : undefined;
  }

  /** The id of the plane in the nth directory, thumbnails counted, or undefined if there is none. */
  async planeInDirectory(index: number): Promise<number | undefined> {
    while (this.#next !== 0 && index >= this.#byDirectory.length) await this.#advance();
    const id = index < this.#byDirectory.length ? this.#byDirectory.get(index) : NOT_A_PLANE;
    return id === NOT_A_PLANE ? undefined : id;
  }

  /** Follows the chain to its end and says what it held. */
  async finish(): Promise<{ planes: number; notices: string[] }> {
    await this.plane(Number.POSITIVE_INFINITY);
    const notices: string[] = [];
    if (this.#damage) notices.push(`reading stopped at image ${this.#planes.length + 1}: ${this.#damage}`);
    if (this.#otherShapes > 0) {
      notices.push(`images that are not ${shapeOf(this.encoding)} were passed over (${this.#otherShapes})`);
    }
    return { planes: this.#planes.length, notices: notices.map((text) => remark(this.file, text)) };
  }

  async #advance(): Promise<void> {
    const problem = this.#contiguous ? this.#stepByArithmetic(this.#contiguous) : await this.#stepAlongChain();
    if (problem) {
      this.#damage = problem.damage;
      this.#next = 0;
    }
    if (this.#next === 0) {
      this.container.reader.release();
      this.#visited.clear();
    }
  }

  #stepByArithmetic({ planes, bytes, after }: ContiguousPlanes): Damage | undefined {
    const offsets = this.#leadPage.offsets.map((offset) => offset + this.#planes.length * bytes);
    if (offsets[0] + bytes > this.file.size) return { damage: 'the file ends inside its pixels' };
    this.#add({ ...this.#leadPage, offsets });
    if (this.#planes.length === planes) {
      this.#contiguous = undefined;
      this.#visited.add(this.#first.offset).add(this.lead.offset);
      this.#next = after;
    }
    return undefined;
  }

  async #stepAlongChain(): Promise<Damage | undefined> {
    if (this.#visited.has(this.#next)) return { damage: 'the chain of directories loops back on itself' };
    if (this.#visited.size === 2 * MAX_PLANES) {
      throw refusal(this.file, `it has too many images: the limit is ${MAX_PLANES}`);
    }
    this.#visited.add(this.#next);
    const directory = await readDirectory(this.container, this.#next);
    if ('damage' in directory) return directory;
    this.#next = directory.next;

    const { width, height } = sizeOf(directory);
    if (width === 0 || height === 0) return { damage: 'its directory is damaged' };
    const flagged = isAuxiliary(directory) && !isAuxiliary(this.lead);
    if (!flagged && width === this.encoding.width && height === this.encoding.height) {
      const page = pageOf(this.container, directory);
      if ('damage' in page) return page;
      if (page.encoding.samples === this.encoding.samples && page.encoding.sampleType === this.encoding.sampleType) {
        const id = this.#add(page);
        await this.onPlane?.(id, directory);
        return undefined;
      }
    }
    if (!flagged) this.#otherShapes++;
    this.#byDirectory.push(NOT_A_PLANE);
    return undefined;
  }

  #add(page: Page): number {
    const id = this.#table.add(page);
    this.#planes.push(id);
    this.#byDirectory.push(id);
    return id;
  }
}

function pixelsAt(directory: Directory): number | undefined {
  return directory.storage.get(StorageTag.stripOffsets)?.[0];
}

function isThumbnailOf(first: Directory, second: Directory): boolean {
  const [a, b] = [sizeOf(first), sizeOf(second)];
  return !isAuxiliary(second) && (isAuxiliary(first) || (a.width < b.width && a.height < b.height));
}
