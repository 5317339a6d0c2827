// One time point of an acquisition whose channels, positions or z-planes are files of their own.
import { InputError } from '../../core/errors.ts';
import type { NamedBlob } from '../../core/stack.ts';
import { remark } from '../read-blob.ts';
import { type Acquisition, kindOf } from './acquisition.ts';
import { type FileSet, isNamedAsTiff } from './file-set.ts';
import { cellOf, type NameGrid, nameGrid } from './name-grid.ts';
import { shapeOf } from './page.ts';
import type { TiffFile } from './tiff-file.ts';

/** Undefined also if the files of a frame differ in shape, so that those of the commonest still open. */
export async function gridOfNames(files: FileSet): Promise<NameGrid | undefined> {
  const grid = nameGrid([...files.untaken].filter(isNamedAsTiff));
  const shapes = new Set<string | undefined>();
  for (const file of grid?.sample ?? []) {
    const tiff = await files.open(file);
    shapes.add(tiff instanceof InputError ? undefined : shapeOf(tiff.encoding));
  }
  return shapes.size === 1 && !shapes.has(undefined) ? grid : undefined;
}

export function namesNotice(file: NamedBlob, { sizes }: NameGrid): string {
  const counts = { channels: sizes.channel, positions: sizes.position, 'z-planes': sizes.depth };
  const told = Object.entries(counts).flatMap(([name, count]) => (count > 1 ? `${count} ${name}` : []));
  return remark(file, `${told.join(' and ')} were told apart by the names of the files`);
}

/** Undefined if `first` is not in the grid, or if its own metadata has bound the others already. */
export async function withNamesakes(
  first: Acquisition,
  { sizes, steps }: NameGrid,
  files: FileSet,
  openAlone: (tiff: TiffFile) => Promise<Acquisition>,
): Promise<Acquisition | undefined> {
  const { lead, channels, positions } = first;
  const step = steps.get(lead.file);
  if (!step || [...step.values()].some((file) => file !== lead.file && !files.untaken.has(file))) return undefined;
  // A file for each z-plane holds that plane at every time, or at one.
  if (sizes.depth > 1 && first.depth > 1) return undefined;

  const parts = new Map<NamedBlob, Acquisition | undefined>([[lead.file, first]]);
  const notices: string[] = [];
  const openPart = async (file: NamedBlob): Promise<Acquisition | undefined> => {
    const tiff = await files.open(file);
    const fits = !(tiff instanceof InputError) && shapeOf(tiff.encoding) === shapeOf(lead.encoding);
    const part = fits ? await openAlone(tiff) : undefined;
    if (part?.depth === first.depth && kindOf(part) === kindOf(first)) return part;
    notices.push(
      tiff instanceof InputError ? tiff.message : remark(file, `it is not laid out as ${lead.file.name} is`),
    );
    return undefined;
  };
  for (const file of step.values()) files.take(file);

  // The count of frames must be known for those after a missing file to be found.
  const own = first.openEnded && sizes.depth > 1 ? (await lead.finish()).planes / (channels * positions) : 0;
  const opened = () => [...parts.values()].flatMap((part) => part ?? []);
  return {
    ...first,
    depth: first.depth * sizes.depth,
    channels: channels * sizes.channel,
    positions: positions * sizes.position,
    declaredFrames: Math.max(first.declaredFrames, Math.floor(own)) * sizes.depth,
    openEnded: first.openEnded && sizes.depth === 1,
    get members() {
      return opened().flatMap(({ members }) => members);
    },
    get notices() {
      return [...notices, ...opened().flatMap((part) => part.notices)];
    },
    async page(frame, channel, position) {
      const cell = cellOf(sizes, frame % sizes.depth, Math.floor(position / positions), Math.floor(channel / channels));
      const file = step.get(cell);
      if (!file) return undefined;
      if (!parts.has(file)) parts.set(file, await openPart(file));
      return parts.get(file)?.page(Math.floor(frame / sizes.depth), channel % channels, position % positions);
    },
  };
}
