// A matrix of numbers as people, spreadsheets, MATLAB and NumPy write one.
import type { NamedBlob, Plane } from '../core/stack.ts';
import { refusal } from './read-blob.ts';
import { ungrouped } from './table/numbers.ts';

interface Row {
  /** Counted from 1, as in an editor. */
  line: number;
  text: string;
}

const NUMBER = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i;
const NOT_FINITE = /^[-+]?(nan|inf(inity)?)$/i;
/** A spreadsheet's #DIV/0! or #N/A is a bad cell, not a comment. */
const COMMENT = /(^\s*"?|\s)(#(?![A-Z/0]+[!?]|N\/A)|%|\/\/|```).*/;
const QUOTED = /"[^"]*"/g;

/** Reads rows of numbers. Where the text could mean two different matrices, it refuses and says why. */
export function parseTextMatrix(file: NamedBlob, text: string): Plane {
  const refuse = (cause: string) => refusal(file, cause);
  if (text.includes('\0')) throw refuse('it is not a TIFF, a PNG or UTF-8 text; save a text matrix as UTF-8');
  const rows = text
    .replaceAll('\u2212', '-')
    .split(/\r\n|\r|\n/)
    .map((line, i) => ({ line: i + 1, text: line.replace(COMMENT, '') }))
    .filter((row) => /[^\s,;"]/.test(row.text));
  const start = rows.findIndex((row) => !isTitle(row));
  if (start < 0) throw refuse('it holds no rows of numbers');
  const body = rows.slice(start);

  const separator = separatorOf(body);
  const cells = body.map((row) => split(row.text, separator));
  // A table that starts in a spreadsheet's second column has an empty first one.
  const indent = cells.reduce((least, row) => Math.min(least, row.findIndex(Boolean)), Number.POSITIVE_INFINITY);
  const matrix = cells.map((row) => row.slice(indent, row.findLastIndex(Boolean) + 1));

  const width = matrix[0].length;
  for (const [y, row] of matrix.entries()) {
    const wrong = row.find((cell) => !NUMBER.test(cell));
    if (wrong === '') throw refuse(`line ${body[y].line} has an empty cell`);
    if (wrong) throw refuse(`line ${body[y].line} has "${wrong.slice(0, 40)}", which is not a number`);
    if (row.length !== width) {
      throw refuse(`line ${body[y].line} has ${row.length} values, but line ${body[0].line} has ${width}`);
    }
  }
  const doubt = ambiguityIn(matrix, body, separator);
  if (doubt) throw refuse(doubt);
  const values = Float32Array.from(matrix.flat(), (cell) => Number(cell.replace(',', '.')));
  return { width, height: matrix.length, values };
}

/** A row that is mostly numbers is not a title, so a mistyped first row is reported instead of being dropped. */
function isTitle({ text }: Row): boolean {
  const words = text.split(/[\s,;"]+/).filter(Boolean);
  const numbers = words.filter((word) => NUMBER.test(word) || NOT_FINITE.test(word)).length;
  if (!/\p{L}/u.test(text)) return !/\p{Nd}/u.test(text);
  return 2 * numbers < words.length || (numbers === 1 && /^\p{L}{2,}[:=]? \S+[\s,;]*$/u.test(text));
}

/** Commas separate values only if nothing else does. Otherwise they are decimal commas. */
function separatorOf(rows: Row[]): string {
  const bare = rows.map(({ text }) => text.replace(QUOTED, '0').trim());
  const has = (pattern: RegExp) => bare.some((text) => pattern.test(text));
  if (has(/;/)) return ';';
  if (has(/[^,\s][^\S ]* \s*[^,\s]/)) return ' ';
  if (has(/[^,\s]\t+[^,\s]/)) return '\t';
  return has(/,/) ? ',' : ' ';
}

function split(text: string, separator: string): string[] {
  // A comma inside quotes is a decimal comma, and must survive splitting at commas.
  const guarded = text.replace(QUOTED, (quoted) => quoted.slice(1, -1).trim().replaceAll(',', '\0'));
  const cells = separator === ' ' ? guarded.trim().split(/\s+/) : guarded.split(separator);
  return cells.map((cell) => ungrouped(cell.trim().replaceAll('\0', ',')));
}

function ambiguityIn(matrix: string[][], rows: Row[], separator: string): string | undefined {
  const find = (pattern: RegExp) => {
    const y = matrix.findIndex((row) => row.some((cell) => pattern.test(cell)));
    return y < 0 ? undefined : `"${matrix[y].find((cell) => pattern.test(cell))}" on line ${rows[y].line}`;
  };
  const width = matrix[0].length;
  const all = matrix.flat();

  if (separator === ',' && !find(/[.,]/)) {
    const fix = 'separate the values with semicolons, or use decimal points';
    const fraction = find(/^0\d/);
    if (fraction) return `${fraction} looks like the digits after a decimal comma; ${fix}`;
    if (rows.every(({ text }) => /^\s*[-+]?\d+,\d+(e[-+]?\d+)?\s*$/i.test(text))) {
      return `"${rows[0].text.trim()}" on line ${rows[0].line} may be two values or one with a decimal comma; ${fix}`;
    }
  }

  const [comma, point] = [find(/,/), find(/\./)];
  if (comma && point) return `${comma} has a comma but ${point} has a point; use one decimal mark and no other`;
  // Among whole numbers, with exactly three digits after every mark, "1,234" and "1.234" may well be 1234.
  const marked = all.filter((cell) => /[.,]/.test(cell));
  const hasWhole = all.some((cell) => /^-?[1-9]\d*$/.test(cell));
  if (hasWhole && marked.length > 0 && marked.every((cell) => /^-?[1-9]\d{0,2}[.,]\d{3}$/.test(cell))) {
    return `the mark in ${comma ?? point} may set off decimals or thousands; remove it, or add a fourth decimal`;
  }

  const countsColumns = [0, 1].some((first) => matrix[0].every((cell, x) => cell === String(first + x)));
  if (countsColumns && width > 2 && matrix.length === width + 1) {
    return `line ${rows[0].line} may be values or column numbers; delete it, or write its values with decimals`;
  }
  return undefined;
}
