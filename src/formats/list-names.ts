const SHOWN = 10;

/** Keeps a notice readable when a folder holds thousands of files. */
export function listNames(names: string[], separator = ', '): string {
  const shown = names.slice(0, SHOWN).join(separator);
  return names.length > SHOWN ? `${shown}${separator}and ${names.length - SHOWN} more` : shown;
}
