import { readFileSync } from 'node:fs';
import { allocateLocalizations, type Localizations } from '../../src/core/localizations.ts';
import { readLocalizationsCsv } from '../../src/formats/table/read-csv.ts';

/** A table from its columns. Those left out are 0. */
export function tableOf(columns: Partial<Record<keyof Localizations, number[]>>): Localizations {
  const table = allocateLocalizations(columns.x.length, 'detections' in columns);
  for (const [name, values] of Object.entries(columns)) table[name].set(values);
  return table;
}

export async function publicTable(path: string): Promise<Localizations> {
  const bytes = readFileSync(`${process.env.RESOLVENT_DATA}/localization/${path}`);
  return (await readLocalizationsCsv(new File([bytes], path))).table;
}
