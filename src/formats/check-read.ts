import type { NamedBlob, Series, StackInfo } from '../core/stack.ts';
import { MAX_READ_BYTES } from './limits.ts';
import { refusal } from './read-blob.ts';
import { SAMPLE_ARRAYS } from './tiff/samples.ts';

/** Refuses a `PixelSource.read` that reaches outside the stack, or that is too large to allocate. */
export function checkRead(file: NamedBlob, info: StackInfo, series: Series, first: number, count: number): void {
  const check = (what: string, index: number, size: number) => {
    if (Number.isInteger(index) && index >= 0 && index < size) return;
    throw refusal(file, `there is no ${what} ${index + 1}: the stack has ${size}`);
  };
  check('channel', series.channel, info.channels);
  check('position', series.position, info.positions);
  check('frame', first, info.frames);
  if (count !== 0) check('frame', first + count - 1, info.frames);
  const bytes = count * info.width * info.height * SAMPLE_ARRAYS[info.sampleType].BYTES_PER_ELEMENT;
  if (bytes > MAX_READ_BYTES) throw refusal(file, `${count} frames are too many to hold in memory at once`);
}
