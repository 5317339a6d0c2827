/** Prints a Markdown table a row at a time, so that a long run shows its progress. */
export function startTable(...columns: string[]): (...cells: (string | number)[]) => void {
  const row = (...cells: (string | number)[]): void => console.log(`| ${cells.join(' | ')} |`);
  row(...columns);
  row(...columns.map(() => '---'));
  return row;
}
