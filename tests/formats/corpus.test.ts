import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { openStack } from '../../src/formats/open-stack.ts';
import { blobOf, FIXTURES } from './blobs.ts';

interface Probe {
  sum: number;
  at: number;
}

interface Case {
  files: string[];
  outcome: 'read' | 'recover' | 'refuse';
  width: number;
  height: number;
  frames: number;
  channels: number;
  axes: string;
  sizes: number[];
  sampleType: string;
  pixelSizeNm: number | null;
  first: Probe;
  second: Probe | null;
  last: Probe;
}

/** What each refusal or notice must say. Every other case must have no notice. */
const CAUSES: Record<string, RegExp> = {
  'made/pyramid_unflagged.tif': /not 37 x 21 uint16 were passed over \(2\)/,
  'bad/empty.tif': /is empty/,
  'bad/text.tif': /not a TIFF/,
  'bad/header_only.tif': /ends before its first image directory/,
  'bad/first_offset_zero.tif': /no image directory/,
  'bad/truncated_first_frame.tif': /first frame.*ends inside/,
  'bad/absurd_dimensions.tif': /2000000000 x 2000000000.*limit/,
  'bad/zero_width.tif': /width is zero/,
  'bad/unknown_compression.tif': /compression 60123/,
  'bad/ifd_loop.tif': /loops/,
  'bad/next_offset_past_end.tif': /past the end/,
  'bad/truncated_mid_frame.tif': /image 4: the file ends inside its pixels/,
  'bad/truncated_mid_ifd.tif': /image 5: the file ends inside its directory/,
  'bad/zero_filled_tail.tif': /blank/,
  'bad/imagej_truncated.tif': /5 frames were declared/,
  'bad/imagej_single_ifd_truncated.tif': /5 frames were declared/,
  'bad/ome_stopped_early.ome.tif': /20 frames were declared/,
  'bad/lzw_truncated.tif': /image 4: .*end of the file/,
  'bad/split_part_alone.ome.tif': /missing \(11\).*23 frames were declared/,
};

function casesIn(folder: string): [string, Case][] {
  return Object.entries(JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')));
}

async function check(folder: string, name: string, expected: Case): Promise<void> {
  const files = expected.files.map((path) => blobOf(basename(path), readFileSync(join(folder, path))));
  const opening = openStack(files.toReversed());
  if (name === 'bad/png.tif') {
    expect((await opening).info).toMatchObject({ width: 37, height: 21, frames: 1 });
    return;
  }
  if (expected.outcome === 'refuse') {
    await expect(opening).rejects.toBeInstanceOf(InputError);
    await expect(opening).rejects.toThrow(new RegExp(`^${files[0].name}: .*${CAUSES[name].source}.*$`));
    return;
  }

  const stack = await opening;
  const info = await stack.indexed;
  const { width, height, channels, sampleType, pixelSizeNm } = expected;
  const extent = (axis: string) => expected.sizes[expected.axes.indexOf(axis)] ?? 1;
  const positions = extent('R');
  const frames = expected.frames / positions;
  expect(info).toMatchObject({ width, height, channels, sampleType, positions, frames, depth: extent('Z') });
  expect(info.colour).toBe(/rgb|shapes_lzw/.test(name));
  expect(info.notices.join(' ')).toMatch(CAUSES[name] ?? /^$/);
  expect(info.pixelSizeSource === null).toBe(pixelSizeNm === null);
  if (pixelSizeNm === null) expect(info.pixelSizeNm).toBeNull();
  else expect(Math.abs((info.pixelSizeNm ?? 0) / pixelSizeNm - 1)).toBeLessThan(1e-4);

  const probes: [Probe | null, number, number][] = [
    [expected.first, 0, 0],
    [expected.second, 1, 0],
    [expected.last, expected.frames - 1, channels - 1],
  ];
  for (const [probe, index, channel] of probes) {
    if (!probe) continue;
    const series = { channel, position: Math.floor(index / frames) };
    const frame = index % frames;
    const plane = await stack.read(series, frame, 1);
    expect(plane.constructor.name.toLowerCase()).toBe(`${sampleType}array`);
    expect(plane[width + 3]).toBe(probe.at);
    const error = Math.abs(Float64Array.from(plane).reduce((sum, value) => sum + value) - probe.sum);
    expect(error).toBeLessThanOrEqual(sampleType.startsWith('float') ? 1e-9 * Math.abs(probe.sum) : 0);
    // One frame and many frames take different paths.
    const all = await stack.read(series, 0, frames);
    expect(all.slice(frame * width * height, (frame + 1) * width * height)).toEqual(plane);
  }
}

describe("the project's own TIFF files", () => {
  test.each(casesIn(FIXTURES))('%s', (name, expected) => check(FIXTURES, name, expected));
});

describe('TIFF files written by other software', () => {
  const data = process.env.RESOLVENT_DATA;
  if (!data) {
    test.skip('the public TIFF files (set RESOLVENT_DATA to the data folder)');
    return;
  }
  const folder = join(data, 'tiff');
  const cases = casesIn(folder).filter(([name]) => name.startsWith('public/'));
  test.each(cases)('%s', (name, expected) => check(folder, name, expected));
});
