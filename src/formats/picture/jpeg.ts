// Walks a JPEG's segments (ITU-T T.81, annex B) as far as its first scan.
import type { ReadAhead } from '../read-ahead.ts';
import { refusal, viewOf } from '../read-blob.ts';
import { exifOrientation, hasExifPrefix } from './exif.ts';
import type { Picture } from './picture.ts';

const START_OF_SCAN = 0xda;
const APP1 = 0xe1;
/** Baseline, extended and progressive, with Huffman codes. */
const COMMON_FRAMES = [0xc0, 0xc1, 0xc2];
const RARE_FRAMES = [0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf, 0xf7];
/** Segments and stray bytes. Real files have a few hundred at most. */
const MAX_STEPS = 20_000;

export async function openJpeg(reader: ReadAhead): Promise<Picture> {
  const { file } = reader;
  const take = async (start: number, length: number) => {
    const bytes = await reader.bytes(start, length);
    if (!bytes) throw refusal(file, 'the JPEG is cut short');
    return bytes;
  };
  let frame: DataView | undefined;
  let orientation: number | undefined;
  let at = 2;
  for (let step = 0; ; step++) {
    if (step === MAX_STEPS) throw refusal(file, 'the JPEG is damaged');
    const [lead, marker, high, low] = await take(at, 4);
    if (lead !== 0xff || marker === 0xff || marker === 0) {
      at++;
      continue;
    }
    if (marker === START_OF_SCAN) break;
    if (RARE_FRAMES.includes(marker)) {
      throw refusal(file, 'it is a lossless or arithmetic-coded JPEG, which is not read; save it as PNG or TIFF');
    }
    const length = Math.max(2, 256 * high + low);
    if (COMMON_FRAMES.includes(marker)) frame ??= viewOf(await take(at + 4, 6));
    if (marker === APP1) {
      const segment = await take(at + 4, length - 2);
      if (hasExifPrefix(segment)) orientation ??= await exifOrientation(segment);
    }
    at += 2 + length;
  }
  if (!frame) throw refusal(file, 'the JPEG is damaged');

  const [bits, components] = [frame.getUint8(0), frame.getUint8(5)];
  if (bits !== 8) throw refusal(file, `it is a ${bits}-bit JPEG, which is not read; save it as PNG or TIFF`);
  if (components === 4) throw refusal(file, 'it is a CMYK JPEG; save it as RGB');
  const mayHaveColour = components > 1;
  return {
    file,
    width: frame.getUint16(3),
    height: frame.getUint16(1),
    orientation: orientation ?? 1,
    sampleType: 'uint8',
    mayHaveColour,
    lossy: true,
    decode: async () => (await import('./jpeg-pixels.ts')).decodeJpeg(file, at, mayHaveColour ? 3 : 1),
  };
}
