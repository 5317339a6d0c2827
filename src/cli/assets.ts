import { join } from 'node:path';
import type { NamedBlob } from '../core/stack.ts';
import { openFile } from './files.ts';

/** A file that ships in `public`, which is two folders up from this source and from the built command alike. */
export function openAsset(path: string): Promise<NamedBlob> {
  return openFile(join(import.meta.dirname, '../../public', path));
}
