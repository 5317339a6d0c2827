import type { Command } from 'commander';
import { openStack } from '../formats/open-stack.ts';
import { openFiles } from './files.ts';

export function addInfo(program: Command): void {
  program
    .command('info')
    .description('describe a stack')
    .argument('<files...>', 'TIFF, PNG or JPEG files, or a folder, as one stack')
    .option('--json', 'print JSON')
    .action(async (paths: string[], { json }: { json?: boolean }) => {
      const stack = await (await openStack(await openFiles(paths))).indexed;
      const { name, width, height, frames, depth, channels, positions, sampleType, pixelSizeNm, pixelSizeSource } =
        stack;
      const lines = [
        name,
        `Size        ${width} × ${height}, ${sampleType}`,
        `Frames      ${frames}${depth > 1 ? ` (${frames / depth} × ${depth} z-planes)` : ''}${positions > 1 ? ` at each of ${positions} positions` : ''}`,
        `Channels    ${channels}${stack.colour ? ' (RGB colour)' : ''}`,
        `Pixel size  ${pixelSizeNm === null ? 'unknown' : `${Number(pixelSizeNm.toPrecision(6))} nm (${pixelSizeSource})`}`,
        ...stack.notices.map((notice) => `Note: ${notice}`),
      ];
      console.log(json ? JSON.stringify({ ...stack, frames: frames * positions }, null, 2) : lines.join('\n'));
    });
}
