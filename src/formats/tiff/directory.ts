// The container: TIFF 6.0 and BigTIFF headers, image directories and the values of their tags.
import type { NamedBlob } from '../../core/stack.ts';
import { MAX_TAG_BYTES } from '../limits.ts';
import { ReadAhead } from '../read-ahead.ts';
import { refusal, viewOf } from '../read-blob.ts';
import { formatIn, whyUnread } from '../signature.ts';
import { FieldType, MetadataTag, StorageTag } from './tags.ts';

export interface Container {
  reader: ReadAhead;
  littleEndian: boolean;
  /** Bytes in an offset: 4, or 8 in BigTIFF. */
  word: number;
  firstOffset: number;
  /** Zeiss LSM states the size of each strip as it was before compression. */
  statesRawSizes?: boolean;
}

export interface Field {
  tag: number;
  type: number;
  count: number;
  /** Where the value lies in the file, be that inside the directory or not. */
  offset: number;
}

export interface Directory {
  offset: number;
  next: number;
  storage: Map<number, number[]>;
  /** Every other tag, unread. A list, since Micro-Manager writes two descriptions. */
  fields: Field[];
}

/** Why part of a file cannot be used, in words for the user. It is a refusal or a notice, depending on where. */
export interface Damage {
  damage: string;
}

/** Indexed by field type. */
const TYPE_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];
const STORAGE_TAGS = new Set<number>(Object.values(StorageTag));
/** Real directories have a few dozen. More means that an offset has led into pixels. */
const MAX_FIELDS = 1024;

function unsignedAt(view: DataView, at: number, bytes: number, littleEndian: boolean): number {
  if (bytes === 1) return view.getUint8(at);
  if (bytes === 2) return view.getUint16(at, littleEndian);
  return bytes === 4 ? view.getUint32(at, littleEndian) : Number(view.getBigUint64(at, littleEndian));
}

export async function openContainer(file: NamedBlob): Promise<Container> {
  const reader = new ReadAhead(file);
  const head = (await reader.bytes(0, Math.min(16, file.size))) as Uint8Array;
  const format = formatIn(head, file.name);
  if (format === 'PNG' || format === 'JPEG') throw refusal(file, `it is a ${format}, not a TIFF`);
  if (format !== 'TIFF') throw refusal(file, whyUnread(file, format));

  const littleEndian = head[0] === 0x49;
  const word = viewOf(head).getUint16(2, littleEndian) === 43 ? 8 : 4;
  if (file.size <= 2 * word) throw refusal(file, 'the file ends before its first image directory');
  const firstOffset = unsignedAt(viewOf(head), word, word, littleEndian);
  if (firstOffset === 0) throw refusal(file, 'it has no image directory: the program that wrote it never finished');
  return { reader, littleEndian, word, firstOffset };
}

export async function readDirectory(container: Container, offset: number): Promise<Directory | Damage> {
  const { reader, littleEndian, word } = container;
  const countBytes = word === 8 ? 8 : 2;
  const fieldBytes = 4 + 2 * word;

  const head = await reader.bytes(offset, countBytes);
  if (!head) return { damage: 'its directory lies past the end of the file' };
  const fieldCount = unsignedAt(viewOf(head), 0, countBytes, littleEndian);
  if (fieldCount === 0) return { damage: 'the file is blank where its directory should be' };
  if (fieldCount > MAX_FIELDS) return { damage: 'its directory is damaged' };
  const body = await reader.bytes(offset + countBytes, fieldCount * fieldBytes + word);
  if (!body) return { damage: 'the file ends inside its directory' };

  const view = viewOf(body);
  const next = unsignedAt(view, body.length - word, word, littleEndian);
  const directory: Directory = { offset, next, storage: new Map(), fields: [] };
  for (let at = 0; at < fieldCount * fieldBytes; at += fieldBytes) {
    const tag = view.getUint16(at, littleEndian);
    const type = view.getUint16(at + 2, littleEndian);
    const count = unsignedAt(view, at + 4, word, littleEndian);
    const size = TYPE_BYTES[type];
    if (!size || count === 0) continue;

    const valueAt = at + 4 + word;
    // The bit depths of two channels fit in the directory, where old LSM files hold their offset instead.
    const isMisplaced =
      tag === StorageTag.bitsPerSample &&
      type === FieldType.short &&
      count === 2 &&
      !areDepths(view, valueAt, littleEndian);
    const inline = count * size <= word && !isMisplaced;
    const where = inline ? offset + countBytes + valueAt : unsignedAt(view, valueAt, word, littleEndian);
    const field = { tag, type, count, offset: where };
    if (!STORAGE_TAGS.has(tag)) {
      directory.fields.push(field);
      continue;
    }
    const values = inline ? unsignedList(view, valueAt, field, littleEndian) : await readNumbers(container, field);
    if (!values) return { damage: 'its directory points past the end of the file' };
    directory.storage.set(tag, values);
  }
  return directory;
}

function areDepths(view: DataView, at: number, littleEndian: boolean): boolean {
  return [at, at + 2].map((place) => view.getUint16(place, littleEndian)).every((bits) => bits > 0 && bits <= 64);
}

function unsignedList(view: DataView, at: number, { type, count }: Field, littleEndian: boolean): number[] {
  // A rational becomes its numerator and denominator.
  const parts = type === FieldType.rational ? 2 : 1;
  const size = TYPE_BYTES[type] / parts;
  const values: number[] = [];
  for (let i = 0; i < count * parts; i++) values.push(unsignedAt(view, at + i * size, size, littleEndian));
  return values;
}

async function readValue({ reader }: Container, field: Field): Promise<Uint8Array | undefined> {
  const length = field.count * TYPE_BYTES[field.type];
  if (length > MAX_TAG_BYTES && field.offset + length <= reader.file.size) {
    throw refusal(reader.file, `tag ${field.tag} holds ${length} bytes; the limit is ${MAX_TAG_BYTES}`);
  }
  return reader.bytes(field.offset, length);
}

export function findField(directory: Directory, tag: number): Field | undefined {
  return directory.fields.find((field) => field.tag === tag);
}

/** Undefined if there is no such field, or if the file ends before its value does. */
export async function readNumbers(container: Container, field: Field | undefined): Promise<number[] | undefined> {
  const bytes = field && (await readValue(container, field));
  return field && bytes && unsignedList(viewOf(bytes), 0, field, container.littleEndian);
}

export async function readOrientation(container: Container, directory: Directory): Promise<number> {
  const field = findField(directory, MetadataTag.orientation);
  const [value] = (field?.count === 1 && (await readNumbers(container, field))) || [];
  // Some writers put 0 for "unknown".
  return value >= 1 && value <= 8 ? value : 1;
}

/** Empty if there is no such field, or if the file ends before its value does. */
export async function readText(container: Container, field: Field | undefined): Promise<string> {
  const bytes = field && (await readValue(container, field));
  if (!bytes) return '';
  const end = bytes.indexOf(0);
  return new TextDecoder().decode(end < 0 ? bytes : bytes.subarray(0, end));
}
