// Tables of localizations as other tools and spreadsheets save them, read a piece at a time.
import { dsvFormat } from 'd3-dsv';
import {
  allocateLocalizations,
  concatenateLocalizations,
  type Localizations,
  MEASURES,
} from '../../core/localizations.ts';
import type { NamedBlob } from '../../core/stack.ts';
import { MAX_PLANES } from '../limits.ts';
import { readBlob, refusal, remark } from '../read-blob.ts';
import { type Column, columnsOf, isHeader, REQUIRED } from './columns.ts';
import { type NumberReader, numberReader } from './numbers.ts';

interface Header {
  delimiter: string;
  cells: string[];
  /** Counted from 1, as in an editor. */
  line: number;
}

interface Layout {
  file: NamedBlob;
  header: Header;
  columns: Column[];
  numbers: NumberReader;
}

const PIECE_BYTES = 2 ** 18;
const DELIMITERS = [',', ';', '\t', '|', ' '];
const MAX_TITLE_LINES = 100;
const COMMENT = /^\s*(#(\s|$|[a-z#])|```)/;
/** A spreadsheet's last row, whose label may stand in a column that is not read. */
const SUMMARY = /^\s*((grand )?totals?|sum|mean|average):?\s*$/i;

/** `pixelSizeNm` is needed only where lengths are in pixels. Columns that the file lacks are NaN. */
export async function readLocalizationsCsv(
  file: NamedBlob,
  pixelSizeNm: number | null = null,
): Promise<{ table: Localizations; notices: string[] }> {
  const batches: Localizations[] = [];
  let layout: (Layout & { notices: string[] }) | undefined;
  let line = 1;
  for await (const text of wholeLines(file)) {
    if (!layout) {
      const header = headerOf(file, text);
      const numbers = numberReader(header.delimiter !== ';');
      layout = { file, header, numbers, ...columnsOf(file, header.cells, pixelSizeNm) };
    }
    const rows = dsvFormat(layout.header.delimiter).parseRows(text);
    batches.push(batchOf(layout, rows, line));
    line += rows.length;
  }
  if (!layout) throw refusal(file, 'the file is empty');
  const doubt = layout.numbers.doubt();
  if (doubt) throw refusal(file, doubt);

  const table = concatenateLocalizations(batches);
  if (table.frame[0] === 0) layout.notices.push(remark(file, 'it has a frame 0, so its frames are counted from 0'));
  else for (let row = 0; row < table.count; row++) table.frame[row]--;
  return { table, notices: layout.notices };
}

/** Pieces of text that end where a row does. */
async function* wholeLines(file: NamedBlob): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let rest = '';
  for (let start = 0; start < file.size; start += PIECE_BYTES) {
    const end = Math.min(file.size, start + PIECE_BYTES);
    const text = rest + decoder.decode(await readBlob(file, start, end), { stream: end < file.size });
    if (text.includes('\0')) throw refusal(file, 'it is not UTF-8 text; save the table as CSV in UTF-8');
    const cut = end < file.size ? endOfLastRow(text) : text.length;
    if (cut === 0 && end < file.size) throw refusal(file, 'it is not a table: a line or a quotation never ends');
    rest = text.slice(cut);
    yield text.slice(0, cut);
  }
}

/** A line break inside quotes ends no row, and a CR at the very end may be half of a CRLF. */
function endOfLastRow(text: string): number {
  let end = 0;
  for (const match of text.matchAll(/(?<=^|[,;\t| \r\n])"(?:[^"]|"")*(?:"|$)|(\n|\r(?=[^\n]))/g)) {
    if (match[1]) end = match.index + 1;
  }
  return end;
}

function headerOf(file: NamedBlob, text: string): Header {
  for (const delimiter of DELIMITERS) {
    const rows = dsvFormat(delimiter).parseRows(text).slice(0, MAX_TITLE_LINES);
    const at = rows.findIndex(isHeader);
    // After a closing quote the parser takes any character for its delimiter.
    const opening = rows[at]?.slice(0, 2).join(delimiter).replaceAll('"', '');
    if (at >= 0 && text.replaceAll('"', '').includes(opening)) return { delimiter, cells: rows[at], line: at + 1 };
  }
  throw refusal(file, 'no line names its columns; it needs a header such as "frame","x [nm]","y [nm]"');
}

/** Frames are left as the file counts them. */
function batchOf(layout: Layout, rows: string[][], firstLine: number): Localizations {
  const { file, header, columns } = layout;
  const merged = columns.some(({ quantity }) => quantity === 'detections');
  const batch = allocateLocalizations(rows.length, merged);
  for (const name of MEASURES) batch[name].fill(Number.NaN);
  const targets = columns.map(({ quantity }) => batch[quantity] as Float32Array | Uint32Array);
  const width = header.cells.findLastIndex(isFilled) + 1;
  batch.count = 0;
  for (const [i, cells] of rows.entries()) {
    const line = firstLine + i;
    const filled = cells.findLastIndex(isFilled) + 1;
    if (line <= header.line || filled === 0 || COMMENT.test(cells[0])) continue;
    if (SUMMARY.test(cells[0]))
      throw refusal(file, `line ${line} is labelled "${cells[0].trim()}", so it is no localization; delete it`);
    if (filled > width || cells.length < width) {
      const hint = filled > width && header.delimiter === ',' ? '; with decimal commas, separate by semicolons' : '';
      const found = filled > width ? filled : cells.length;
      throw refusal(file, `line ${line} has ${found} values, but the header has ${width}${hint}`);
    }
    for (let c = 0; c < columns.length; c++) {
      targets[c][batch.count] = valueIn(layout, columns[c], cells[columns[c].index], line);
    }
    batch.count++;
  }
  return batch;
}

function isFilled(cell: string): boolean {
  return cell.trim() !== '';
}

function valueIn({ file, numbers }: Layout, { quantity, name, scale }: Column, cell: string, line: number): number {
  const value = numbers.read(cell, line);
  const isWhole = quantity === 'frame' || quantity === 'detections';
  if (value !== undefined) {
    if (isWhole && Number.isInteger(value) && value >= 0 && value <= MAX_PLANES) return value;
    if (!isWhole && Number.isFinite(Math.fround(value * scale))) return value * scale;
    if (!isWhole && !REQUIRED.includes(quantity)) return Number.NaN;
  }
  const found = isFilled(cell) ? `"${cell.trim().slice(0, 40)}"` : 'nothing';
  const expected = isWhole ? `a whole number from 0 to ${MAX_PLANES}` : 'a number';
  throw refusal(file, `line ${line} has ${found} under "${name}", where ${expected} is needed`);
}
