// NDTiff, and Micro-Manager stacks that never got their OME-XML: each page gives its own coordinates in JSON.
import { InputError } from '../../core/errors.ts';
import type { Acquisition } from './acquisition.ts';
import { type Directory, findField, readText } from './directory.ts';
import type { FileSet } from './file-set.ts';
import { asObject, parseObject } from './json-object.ts';
import { shapeOf } from './page.ts';
import { pixelSizeOf } from './pixel-size.ts';
import { alongAxes } from './single-file.ts';
import { MetadataTag } from './tags.ts';
import type { TiffFile } from './tiff-file.ts';

const AXES = ['time', 'z', 'channel', 'position'] as const;
type Coordinates = Record<(typeof AXES)[number], string>;

async function readJson(tiff: TiffFile, directory: Directory): Promise<Record<string, unknown> | undefined> {
  return parseObject(await readText(tiff.container, findField(directory, MetadataTag.microManager)));
}

function axesIn(json: Record<string, unknown>): Record<string, unknown> {
  const { FrameIndex, SliceIndex, ChannelIndex, PositionIndex } = json;
  return asObject(json.Axes) ?? { time: FrameIndex, z: SliceIndex, channel: ChannelIndex, position: PositionIndex };
}

/** NDTiff allows axes of any name. All the others together tell one movie from another, as a position does. */
function coordinatesOf(json: Record<string, unknown>): Coordinates {
  const { time = 0, z = 0, channel = 0, ...others } = axesIn(json);
  const position = Object.entries(others).sort(([a], [b]) => a.localeCompare(b));
  const key = (value: unknown) => JSON.stringify(value);
  return { time: key(time), z: key(z), channel: key(channel), position: key(position) };
}

/** A long acquisition goes on in `name_1.tif`, `name_2.tif` and so on. */
async function withContinuations(tiff: TiffFile, files: FileSet): Promise<TiffFile[]> {
  const members = [tiff];
  for (;;) {
    const file = files.named(tiff.file.name.replace(/(\.ome)?(\.\w+)?$/i, `_${members.length}$&`));
    const member = file && (await files.open(file));
    if (!member || member instanceof InputError || shapeOf(member.encoding) !== shapeOf(tiff.encoding)) return members;
    files.take(member.file);
    members.push(member);
  }
}

/** Undefined if the pages carry no such JSON. */
export async function openMicroManager(tiff: TiffFile, files: FileSet): Promise<Acquisition | undefined> {
  const first = await readJson(tiff, tiff.lead);
  if (!first) return undefined;
  const pixelSize = pixelSizeOf(Number(first.PixelSizeUm ?? first.PixelSize_um), 'um', 'Micro-Manager metadata');
  const movie = { ...alongAxes(tiff, []), pixelSize };
  if (Object.entries(axesIn(first)).every(([axis, value]) => axis === 'time' || value === undefined)) return movie;

  // Any page may bring a new channel or position, so all are indexed before the first is shown.
  const members = await withContinuations(tiff, files);
  const pages: { id: number; at: Coordinates | undefined }[] = [];
  for (const member of members) {
    member.onPlane = async (id, directory) => {
      const json = await readJson(member, directory);
      pages.push({ id, at: json && coordinatesOf(json) });
    };
    await member.finish();
  }

  const placed = pages.flatMap(({ id, at }) => (at ? [{ id, at }] : []));
  const [times, zs, channels, positions] = AXES.map((axis) => {
    const values = [...new Set(placed.map(({ at }) => at[axis]))];
    // Named values keep the order in which they were acquired.
    return values.some((value) => Number.isNaN(Number(value))) ? values : values.sort((a, b) => Number(a) - Number(b));
  });
  const ids = new Map(placed.map(({ id, at }) => [AXES.map((axis) => at[axis]).join('\n'), id]));
  const frames = times.length * zs.length;
  // Coordinates that repeat, or that fill little of their grid, do not describe a stack.
  if (ids.size < placed.length || frames > 2 * ids.size || ids.size === 0) {
    return { ...movie, members, page: async (frame) => pages[frame]?.id };
  }
  return {
    ...movie,
    depth: zs.length,
    channels: channels.length,
    positions: positions.length,
    declaredFrames: frames,
    openEnded: false,
    members,
    page: async (frame, channel, position) => {
      const time = times[Math.floor(frame / zs.length)];
      return ids.get([time, zs[frame % zs.length], channels[channel], positions[position]].join('\n'));
    },
  };
}
