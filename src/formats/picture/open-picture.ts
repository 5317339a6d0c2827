import type { NamedBlob } from '../../core/stack.ts';
import { MAX_PICTURE_BYTES, MAX_SIDE } from '../limits.ts';
import { ReadAhead } from '../read-ahead.ts';
import { refusal } from '../read-blob.ts';
import { formatOf, whyUnread } from '../signature.ts';
import { openJpeg } from './jpeg.ts';
import type { Picture, Pixels } from './picture.ts';
import { openPng } from './png-chunks.ts';

/** Reads the header of a PNG or a JPEG, and refuses what is past the limits before any pixel is decoded. */
export async function openPicture(file: NamedBlob): Promise<Picture> {
  const format = await formatOf(file);
  if (format === 'TIFF') throw refusal(file, 'it is a TIFF with the name of a PNG or a JPEG; rename it');
  if (format !== 'PNG' && format !== 'JPEG') throw refusal(file, whyUnread(file, format));
  if (file.size > MAX_PICTURE_BYTES)
    throw refusal(file, `it holds ${file.size} bytes; the limit is ${MAX_PICTURE_BYTES}`);
  const reader = new ReadAhead(file);
  const picture = await (format === 'PNG' ? openPng(reader) : openJpeg(reader));
  reader.release();

  const { width, height } = picture;
  if (width === 0 || height === 0) throw refusal(file, `its ${width === 0 ? 'width' : 'height'} is zero`);
  if (width > MAX_SIDE || height > MAX_SIDE) {
    throw refusal(file, `it is ${width} x ${height}, which is too large: the limit is ${MAX_SIDE} pixels a side`);
  }
  return picture;
}

/** From the whole of a file. */
export async function decodePicture(name: string, bytes: Uint8Array<ArrayBuffer>): Promise<Pixels> {
  const slice = (start: number, end: number) => ({ arrayBuffer: async () => bytes.slice(start, end).buffer });
  return (await openPicture({ name, size: bytes.length, slice })).decode();
}
