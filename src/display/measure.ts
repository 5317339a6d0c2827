import measureSource from '../../shaders/display/measure.wgsl?raw';
import probeSource from '../../shaders/display/probe.wgsl?raw';
import { sum } from '../core/statistics.ts';
import type { Point, Range } from '../core/view.ts';
import { Arena } from '../gpu/arena.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { download } from '../gpu/transfer.ts';
import { sumRows } from '../operators/sum-rows.ts';
import { SHOWN_SOURCES, type Shown, shownBindings } from './shown.ts';

export interface Measurement {
  histogram: number[];
  meanSquare: number;
}

const constants = { BINS: 128, THREADS: 32 };

export function measure(gpu: Gpu, shown: Shown, domain: Range = [0, 1]): Promise<Measurement> {
  return Arena.during(gpu, async (arena) => {
    const { width, height, frames } = shown.grid;
    const histogram = arena.storage('histogram', constants.BINS);
    const squares = arena.storage('squares', height * constants.THREADS);
    const shader = { label: 'measure', sources: [...SHOWN_SOURCES, measureSource], constants };
    gpu.record(
      gpu.bind(shader, { ...shownBindings(arena, shown, { domain }), histogram, squares }, height, width * height),
    );
    const total = sumRows(arena, { buffer: squares, blocks: 1, rows: height, columns: constants.THREADS });
    for (const dispatch of total.dispatches) gpu.record(dispatch);
    const [counts, sums] = await Promise.all([
      download(gpu, histogram, constants.BINS),
      download(gpu, total.sums.buffer, constants.THREADS),
    ]);
    return { histogram: Array.from(new Uint32Array(counts.buffer)), meanSquare: sum(sums) / (width * height * frames) };
  });
}

export function probe(gpu: Gpu, shown: Shown, places: Point[]): Promise<Float32Array> {
  return Arena.during(gpu, (arena) => {
    const points = arena.filled('points', Float32Array.from(places.flatMap(({ x, y }) => [x, y])));
    const readings = arena.storage('readings', points.size / 8);
    const shader = { label: 'probe', sources: [...SHOWN_SOURCES, probeSource] };
    gpu.record(
      gpu.bind(shader, { ...shownBindings(arena, shown), points, readings }, points.size / 8 / 64, places.length),
    );
    return download(gpu, readings, places.length);
  });
}
