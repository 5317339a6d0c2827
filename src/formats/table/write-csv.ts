// Digits go straight into bytes: making a string of each number takes several times as long.
import { type Drift, type Localizations, MEASURES, type Measure } from '../../core/localizations.ts';

interface Column {
  values: (row: number) => number;
  decimals: number;
}

const THUNDERSTORM_NAMES: Record<Measure, string> = {
  x: 'x [nm]',
  y: 'y [nm]',
  sigma: 'sigma [nm]',
  intensity: 'intensity [photon]',
  offset: 'offset [photon]',
  bkgstd: 'bkgstd [photon]',
  uncertainty: 'uncertainty_xy [nm]',
};

const DECIMALS = 2;
const ROWS_PER_CHUNK = 4096;
/** The longest that JavaScript prints a number, and a separator. */
const MAX_CELL_BYTES = 26;
const [COMMA, MINUS, POINT, ZERO, NEWLINE] = new TextEncoder().encode(',-.0\n');

/** The bytes of a ThunderSTORM CSV file, from one table or from its batches in order. */
export function* writeThunderstormCsv(table: Localizations | Iterable<Localizations>): Generator<Uint8Array> {
  let written = 0;
  let merged: boolean | undefined;
  for (const batch of 'count' in table ? [table] : table) {
    if (merged === undefined) {
      merged = batch.detections !== undefined;
      yield thunderstormHeader(merged);
    }
    const columns: Column[] = [
      { values: (row) => written + row + 1, decimals: 0 },
      { values: (row) => batch.frame[row] + 1, decimals: 0 },
      ...MEASURES.map((name) => measured(batch[name])),
    ];
    if (merged) columns.push({ values: (row) => batch.detections?.[row] ?? 1, decimals: 0 });
    yield* rowsOf(columns, batch.count);
    written += batch.count;
  }
  if (merged === undefined) yield thunderstormHeader(false);
}

export function* writeDriftCsv({ x, y }: Drift): Generator<Uint8Array> {
  yield header(['frame', 'x [nm]', 'y [nm]']);
  yield* rowsOf([{ values: (row) => row + 1, decimals: 0 }, measured(x), measured(y)], x.length);
}

function measured(values: Float32Array): Column {
  return { values: (row) => values[row], decimals: DECIMALS };
}

function thunderstormHeader(merged: boolean): Uint8Array {
  return header(['id', 'frame', ...Object.values(THUNDERSTORM_NAMES), ...(merged ? ['detections'] : [])]);
}

/** ThunderSTORM quotes every name. */
function header(names: string[]): Uint8Array {
  return new TextEncoder().encode(`"${names.join('","')}"\n`);
}

function* rowsOf(columns: Column[], count: number): Generator<Uint8Array> {
  const bytes = new Uint8Array(Math.min(count, ROWS_PER_CHUNK) * columns.length * MAX_CELL_BYTES);
  for (let first = 0; first < count; first += ROWS_PER_CHUNK) {
    yield bytes.slice(0, putRows(bytes, columns, first, Math.min(count, first + ROWS_PER_CHUNK)));
  }
}

function putRows(bytes: Uint8Array, columns: Column[], start: number, end: number): number {
  let at = 0;
  for (let row = start; row < end; row++) {
    for (const { values, decimals } of columns) {
      at = putNumber(bytes, at, values(row), decimals);
      bytes[at++] = COMMA;
    }
    bytes[at - 1] = NEWLINE;
  }
  return at;
}

/** Returns where the number ends. */
function putNumber(bytes: Uint8Array, start: number, value: number, decimals: number): number {
  let scaled = Math.abs(value);
  for (let i = 0; i < decimals; i++) scaled *= 10;
  if (!(scaled < 1e9)) return start + new TextEncoder().encodeInto(String(value), bytes.subarray(start)).written;
  let rest = (scaled + 0.5) | 0;
  let end = start;
  if (value < 0 && rest > 0) bytes[end++] = MINUS;
  let digits = 1;
  for (let power = 10; power <= rest || digits <= decimals; power *= 10) digits++;
  end += digits + Math.sign(decimals);
  for (let place = 0, at = end; place < digits; place++) {
    if (place === decimals && place > 0) bytes[--at] = POINT;
    bytes[--at] = ZERO + (rest % 10);
    rest = (rest / 10) | 0;
  }
  return end;
}
