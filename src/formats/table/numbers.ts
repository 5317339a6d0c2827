// Numbers with a decimal point or a decimal comma. Only the whole file can tell what "1,234" means.

const PLAIN = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i;
/** Digits in threes, set off by a mark that cannot be the decimal one. */
const GROUPED =
  /^[-+]?[1-9]\d{0,2}(?:([\s'’])\d{3}(?:\1\d{3})*(?:[.,]\d+)?|([.,])\d{3}(?:\2\d{3})*(?:\2\d{3}|(?!\2)[.,]\d+))$/;
const DECIMALS_OR_THOUSANDS = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const MISSING = /^(|[-+]?(nan|inf(inity)?)|#?n\/?a|null|none|-)$/i;

/** Without the marks between thousands, where they can be nothing else. */
export function ungrouped(text: string): string {
  const match = GROUPED.exec(text);
  return match ? text.replaceAll(match[1] ?? match[2], '') : text;
}

export interface NumberReader {
  /** NaN for a value that is left out, and undefined for what is no number. */
  read(cell: string, line: number): number | undefined;
  /** Once all is read: why some value may have been misread, if one may. */
  doubt(): string | undefined;
}

/** `pointIsUsual` takes "1.234" to have decimals unless the file shows otherwise. */
export function numberReader(pointIsUsual: boolean): NumberReader {
  const provenDecimal = new Set<string>();
  const firstDoubtful = new Map<string, string>();

  function read(cell: string, line: number): number | undefined {
    const text = cell.trim();
    if (!PLAIN.test(text)) {
      if (text.includes('\u2212')) return read(text.replaceAll('\u2212', '-'), line);
      if (ungrouped(text) !== text) return read(ungrouped(text), line);
      return MISSING.test(text) ? Number.NaN : undefined;
    }
    const mark = text.includes('.') ? '.' : text.includes(',') ? ',' : undefined;
    if (text[text.length - 4] === mark && mark && DECIMALS_OR_THOUSANDS.test(text)) {
      if (!firstDoubtful.has(mark)) firstDoubtful.set(mark, `"${text}" on line ${line}`);
    } else if (mark) provenDecimal.add(mark);
    return Number(mark === ',' ? text.replace(',', '.') : text);
  }

  function doubt(): string | undefined {
    for (const [mark, place] of firstDoubtful) {
      const other = mark === '.' ? ',' : '.';
      if (provenDecimal.has(other) || !(provenDecimal.has(mark) || (mark === '.' && pointIsUsual))) {
        return `the mark in ${place} may set off decimals or thousands; use decimal points and no other mark`;
      }
    }
    return undefined;
  }

  return { read, doubt };
}
