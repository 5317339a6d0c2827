import { InputError } from '../core/errors.ts';
import type { FrameRange } from '../engine/batches.ts';
import { checkFitsPng, type OutputFormat, restoredFile } from '../engine/export.ts';
import type { Problem } from '../engine/problem.ts';
import type { StackTask } from '../engine/restore-stack.ts';
import type { Job } from '../gpu/job.ts';
import { checkOutput, writeWhole } from './files.ts';
import { withProgress } from './report.ts';

export const OUTPUT_OPTION = [
  '-o, --output <OUT.tif|OUT.png>',
  'where to write; a PNG is rounded and clipped',
] as const;

function formatOf(path: string): OutputFormat {
  if (/\.jpe?g$/i.test(path)) throw new InputError(`${path}: JPEG is not written; name the output .png or .tif`);
  return /\.png$/i.test(path) ? 'png' : 'tiff';
}

/** Call this before long work. There is a problem for each channel. */
export async function checkRestoredOutput(path: string, problems: Problem[], range: FrameRange): Promise<void> {
  if (formatOf(path) === 'png') checkFitsPng(problems[0].source.info, range.count, problems.length);
  await checkOutput(path);
}

export function writeRestored(
  job: Job,
  path: string,
  label: string,
  tasks: StackTask[],
  range: FrameRange,
): Promise<void> {
  return withProgress(label, (update) => writeWhole(path, restoredFile(job, tasks, range, formatOf(path), update)));
}
