// What the names in a table's header mean.
import type { Measure } from '../../core/localizations.ts';
import type { NamedBlob } from '../../core/stack.ts';
import { refusal, remark } from '../read-blob.ts';

type Quantity = Measure | 'frame' | 'detections';

export interface Column {
  quantity: Quantity;
  /** As the file spells it. */
  name: string;
  /** Its place in a row. */
  index: number;
  /** What turns its values into the table's units. */
  scale: number;
}

/** Each is matched against a name in lower case, without spaces or punctuation. What follows it is the unit. */
const NAMES: Record<Quantity, string> = {
  frame: 'frame(?:number|no|nr|index|ix)?',
  x: '(?:position)?x(?:position)?',
  y: '(?:position)?y(?:position)?',
  sigma: 'sigma',
  intensity: 'intensity|photons',
  offset: 'offset|background|bg',
  bkgstd: 'bkgstd',
  uncertainty: 'uncertainty(?:xy)?',
  detections: 'detections',
};
const UNITS = {
  nm: 'nm|nano|nanomet(?:er|re)s?',
  µm: '[uμ]m|microns?|micromet(?:er|re)s?',
  px: 'px|pix|pixels?',
  photon: 'photons?',
  count: 'adu|counts?',
  none: '',
};
type Unit = keyof typeof UNITS;

const PATTERNS = Object.entries(NAMES).flatMap(([quantity, name]) =>
  Object.entries(UNITS).map(([unit, spelling]) => ({
    quantity: quantity as Quantity,
    unit: unit as Unit,
    pattern: new RegExp(`^(?:${name})(?:${spelling})$`),
  })),
);

const LENGTHS: Quantity[] = ['x', 'y', 'sigma', 'uncertainty'];
export const REQUIRED: Quantity[] = ['frame', 'x', 'y'];

function meaningOf(name: string): { quantity: Quantity; unit: Unit } | undefined {
  // The micro sign becomes the Greek letter.
  const bare = name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
  return PATTERNS.find(({ pattern }) => pattern.test(bare));
}

export function isHeader(cells: string[]): boolean {
  const quantities = cells.map((cell) => meaningOf(cell)?.quantity);
  return quantities.includes('x') && quantities.includes('y');
}

export function columnsOf(
  file: NamedBlob,
  header: string[],
  pixelSizeNm: number | null,
): { columns: Column[]; notices: string[] } {
  const named = header.flatMap((cell, index) => {
    const meaning = meaningOf(cell);
    return meaning ? [{ quantity: meaning.quantity, unit: meaning.unit, name: cell.trim(), index }] : [];
  });
  const columns: Column[] = [];
  const notices: string[] = [];
  for (const quantity of Object.keys(NAMES) as Quantity[]) {
    const all = named.filter((column) => column.quantity === quantity);
    // Some tools give each position both in pixels and in nm.
    const inNm = all.filter(({ unit }) => unit === 'nm');
    const [column, twin] = inNm.length > 0 ? inNm : all;
    if (twin) throw refusal(file, `both "${column.name}" and "${twin.name}" could be the ${quantity}; remove one`);
    if (!column && REQUIRED.includes(quantity)) throw refusal(file, `it has no column named "${quantity}"`);
    if (!column) continue;
    const scale = scaleOf(quantity, column.unit, pixelSizeNm);
    if (typeof scale === 'number') columns.push({ quantity, name: column.name, index: column.index, scale });
    else if (REQUIRED.includes(quantity)) throw refusal(file, `the column "${column.name}" ${scale}`);
    else notices.push(remark(file, `the column "${column.name}" was left out, because it ${scale}`));
  }
  return { columns, notices };
}

/** A factor, or why there is none. */
function scaleOf(quantity: Quantity, unit: Unit, pixelSizeNm: number | null): number | string {
  if (!LENGTHS.includes(quantity)) return unit === 'none' || unit === 'photon' ? 1 : 'is not in photons';
  if (unit === 'nm') return 1;
  if (unit === 'µm') return 1000;
  if (unit === 'px') return pixelSizeNm ?? 'is in pixels; give the pixel size';
  return `has no unit of length; name it "${quantity} [nm]" or "${quantity} [px]"`;
}
