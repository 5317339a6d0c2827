import * as v from 'valibot';
import { DEFAULT_SETTINGS, type Settings, SettingsSchema } from '../core/settings.ts';
import type { NamedBlob } from '../core/stack.ts';
import { explain } from './explain.ts';
import { readBlob, refusal } from './read-blob.ts';

const FORMAT = 'resolvent-settings';
const VERSION = 1;
const MAX_BYTES = 8 * 2 ** 20;

export function encodeSettings(settings: Settings): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, ...settings }, null, 2)}\n`;
}

/** A setting that the file leaves out keeps its default. */
export async function readSettingsFile(file: NamedBlob): Promise<Settings> {
  if (file.size > MAX_BYTES) throw refusal(file, 'it is too large to be a settings file');
  const text = new TextDecoder().decode(await readBlob(file, 0, file.size));
  try {
    const { format, version, ...chosen } = v.parse(v.looseObject({}), JSON.parse(text));
    if (format !== FORMAT) throw new Error(`its "format" is not "${FORMAT}"`);
    if (version !== VERSION) {
      throw new Error(`its "version" is ${JSON.stringify(version)} and this Resolvent reads version ${VERSION}`);
    }
    return v.parse(SettingsSchema, { ...DEFAULT_SETTINGS, ...chosen });
  } catch (error) {
    throw refusal(file, `cannot be used as settings: ${explain(error)}`);
  }
}
