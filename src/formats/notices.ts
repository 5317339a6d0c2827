// What the readers of more than one format have to say.
import type { NamedBlob } from '../core/stack.ts';
import { listNames } from './list-names.ts';
import { remark } from './read-blob.ts';

/** `remarks` each name a file and say why. */
export function passedOver(remarks: string[]): string {
  return `Passed over ${listNames(remarks, '; ')}`;
}

export function transparencyNotice(file: NamedBlob): string {
  return remark(file, 'its transparency is ignored, so hidden pixels show as they are stored');
}
