import { InputError } from '../core/errors.ts';
import type { Samples, StackInfo } from '../core/stack.ts';
import { clamp } from '../core/statistics.ts';
import { encodePng } from '../formats/png.ts';
import { writeFloatTiff } from '../formats/tiff/write.ts';
import type { Job } from '../gpu/job.ts';
import type { FrameRange } from './batches.ts';
import { restoreStack, type StackTask } from './restore-stack.ts';

export type OutputFormat = 'tiff' | 'png';

/** Progress is counted in frames, or in these parts of the whole where a few frames take long. */
const PARTS = 100;

/** The bytes of a file of restored frames, with one channel for each task. */
export function restoredFile(
  job: Job,
  tasks: StackTask[],
  range: FrameRange,
  format: OutputFormat,
  onProgress?: (done: number, total: number) => void,
): AsyncGenerator<Uint8Array> {
  const stack = tasks[0].problem.source.info;
  const total = range.count > 1 ? range.count : PARTS;
  let done = 0;
  const onTile = (share: number): void => {
    done += (share * total) / tasks.length;
    onProgress?.(Math.round(done), total);
  };
  const channels = tasks.map((task) => restoreStack(job, task, range, onTile));
  return format === 'png' ? pngOf(stack, channels) : tiffOf(stack, range, channels);
}

/** A PNG holds less than a TIFF, and nothing is rescaled to fit it. */
export function checkFitsPng({ name, sampleType, colour }: StackInfo, frames: number, channels: number): void {
  const cause = [
    sampleType !== 'uint8' && sampleType !== 'uint16' && `${sampleType} values`,
    frames > 1 && `${frames} frames`,
    channels !== 1 && !(colour && channels === 3) && `${channels} channels`,
  ].find(Boolean);
  if (cause) throw new InputError(`${name}: a PNG cannot hold its ${cause}; save it as TIFF.`);
}

/** Each channel yields the frames of `range` in the same batches, or in bands of rows. */
export function tiffOf(
  stack: StackInfo,
  range: FrameRange,
  channels: AsyncGenerator<Samples>[],
  onProgress?: (frames: number) => void,
): AsyncGenerator<Uint8Array> {
  const pixels = stack.width * stack.height;
  async function* rows(): AsyncGenerator<Float32Array> {
    const batches: Samples[] = channels.map(() => new Float32Array());
    try {
      for (let frame = 0; frame < range.count; ) {
        // A lone channel's batch goes out whole.
        let frames = 1;
        for (const [c, channel] of channels.entries()) {
          for (let written = 0; written < pixels; ) {
            if (batches[c].length === 0) batches[c] = (await channel.next()).value;
            const piece = channels.length === 1 ? batches[c] : batches[c].subarray(0, pixels);
            batches[c] = batches[c].subarray(piece.length);
            written += piece.length;
            frames = Math.ceil(written / pixels);
            yield piece instanceof Float32Array ? piece : new Float32Array(piece);
          }
        }
        frame += frames;
        onProgress?.(frame);
      }
    } finally {
      for (const channel of channels) await channel.return(undefined);
    }
  }
  // A range that starts inside a z-stack has no whole volumes.
  const depth = range.first % stack.depth === 0 ? stack.depth : 1;
  const colour = stack.colour && channels.length === 3;
  return writeFloatTiff(
    { ...stack, frames: range.count, depth, channels: channels.length, colour, sampleType: 'float32' },
    rows(),
  );
}

async function* pngOf(
  { width, height, sampleType }: StackInfo,
  channels: AsyncGenerator<Float32Array>[],
): AsyncGenerator<Uint8Array> {
  const depth = sampleType === 'uint8' ? 8 : 16;
  const top = 2 ** depth - 1;
  const planes: (Uint8Array | Uint16Array)[] = [];
  for (const channel of channels) {
    const plane = new (depth === 8 ? Uint8Array : Uint16Array)(width * height);
    let at = 0;
    for await (const band of channel) for (let i = 0; i < band.length; i++) plane[at++] = clamp(band[i], 0, top) + 0.5;
    planes.push(plane);
  }
  yield await encodePng({ width, height, depth, planes });
}
