import { InputError } from '../core/errors.ts';
import type { NamedBlob, PixelSource } from '../core/stack.ts';
import { TiffStack } from './tiff/tiff-stack.ts';

const collator = new Intl.Collator('en', { numeric: true });

/** 2 before 10, and `run.ome.tif` before its continuation `run_1.ome.tif`. */
function inNaturalOrder(files: NamedBlob[]): NamedBlob[] {
  return files
    .map((file) => ({ file, stem: file.name.replace(/(\.ome)?\.[a-z][a-z0-9]*$/i, '') }))
    .sort((a, b) => collator.compare(a.stem, b.stem) || collator.compare(a.file.name, b.file.name))
    .map(({ file }) => file);
}

/** Opens one or more TIFF files as one stack. Resolves once frame 0 can be read; the rest is indexed meanwhile. */
export async function openStack(files: NamedBlob[]): Promise<PixelSource> {
  if (files.length === 0) throw new InputError('No file was given.');
  return TiffStack.open(inNaturalOrder(files));
}
