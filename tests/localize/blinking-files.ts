import { DEFAULT_SETTINGS } from '../../src/core/settings.ts';
import { writeThunderstormCsv } from '../../src/formats/table/write-csv.ts';
import { blinkingMovie } from '../../src/simulate/blinking/movie.ts';
import { BLINKING_PRESETS } from '../../src/simulate/blinking/spec.ts';
import { textFile, tiffFile } from '../browser/files.ts';

export const SMALL = { ...BLINKING_PRESETS.gentle, width: 24, height: 20, count: 2, frames: 24 };

/** A small, kind movie whose file has no pixel size, and its truth. The frames in `blank` were never exposed. */
export async function blinkingFiles(changes = {}, blank: number[] = []) {
  const spec = { ...SMALL, ...changes };
  const { source, truth } = blinkingMovie(spec);
  const counts = (await source.read(DEFAULT_SETTINGS, 0, spec.frames)) as Uint16Array;
  const pixels = spec.width * spec.height;
  for (const frame of blank) counts.fill(0, frame * pixels, (frame + 1) * pixels);
  return {
    molecules: truth(),
    movie: await tiffFile('movie.tif', counts, { ...spec, pixelSizeNm: null }),
    truth: textFile('truth.csv', Buffer.concat([...writeThunderstormCsv(truth())]).toString()),
  };
}
