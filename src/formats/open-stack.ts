import { InputError } from '../core/errors.ts';
import type { NamedBlob, PixelSource } from '../core/stack.ts';
import { PictureStack } from './picture/picture-stack.ts';
import { formatOf } from './signature.ts';
import { isNamedAsTiff } from './tiff/file-set.ts';
import { TiffStack } from './tiff/tiff-stack.ts';

const collator = new Intl.Collator('en', { numeric: true });

/** 2 before 10, and `run.ome.tif` before its continuation `run_1.ome.tif`. */
function inNaturalOrder(files: NamedBlob[]): NamedBlob[] {
  return files
    .map((file) => ({ file, stem: file.name.replace(/(\.ome)?\.[a-z][a-z0-9]*$/i, '') }))
    .sort((a, b) => collator.compare(a.stem, b.stem) || collator.compare(a.file.name, b.file.name))
    .map(({ file }) => file);
}

/** One TIFF, even a broken one, makes the pictures beside it strays: they are its thumbnails and screenshots. */
async function holdsTiff(files: NamedBlob[]): Promise<boolean> {
  for (const file of files.filter(isNamedAsTiff)) {
    if (((await formatOf(file)) ?? 'TIFF') === 'TIFF') return true;
  }
  // Files with a picture's name are spared a read here, since a folder may hold thousands.
  const unnamed = files.length === 1 ? files : files.filter(({ name }) => !/\.(png|jpe?g)$/i.test(name));
  for (const file of unnamed) if ((await formatOf(file)) === 'TIFF') return true;
  return false;
}

/** Opens TIFF, PNG or JPEG files as one stack. Resolves once frame 0 can be read; the rest is indexed meanwhile. */
export async function openStack(files: NamedBlob[]): Promise<PixelSource> {
  if (files.length === 0) throw new InputError('No file was given.');
  const ordered = inNaturalOrder(files);
  return (await holdsTiff(ordered)) ? TiffStack.open(ordered) : PictureStack.open(ordered);
}
