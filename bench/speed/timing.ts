import { median, significant } from '../../src/core/statistics.ts';

export interface Row {
  part: string;
  work: string;
  milliseconds: number;
  /** Each peer's time for the same work, or why it has none. */
  peers?: Record<string, number | string>;
  /** What the machine's limit would allow. */
  floor?: { of: 'copying' | 'matrix products' | 'reading the file'; milliseconds: number };
  note?: string;
}

export async function timed(run: () => unknown): Promise<number> {
  const start = performance.now();
  await run();
  return performance.now() - start;
}

/** The median of several runs, after one that compiles the shaders. Long work runs fewer times. */
export async function typical(run: () => Promise<unknown>): Promise<number> {
  await run();
  const times = [await timed(run)];
  while (times.length < (times[0] > 1000 ? 3 : 5)) times.push(await timed(run));
  return median(times);
}

export const COLUMNS = ['Work', 'ms', "Best peer's time over ours", 'Share of ceiling', 'Peers, and notes'];

export function summarised(row: Row): Row & { ratioToBestPeer: number | null; shareOfCeiling: number | null } {
  const times = Object.values(row.peers ?? {}).filter((time) => typeof time === 'number');
  return {
    ...row,
    ratioToBestPeer: times.length > 0 ? Math.min(...times) / row.milliseconds : null,
    shareOfCeiling: row.floor ? row.floor.milliseconds / row.milliseconds : null,
  };
}

export function cellsOf(row: Row): (string | number)[] {
  const { work, milliseconds, peers = {}, floor, note, ratioToBestPeer, shareOfCeiling } = summarised(row);
  const beside = Object.entries(peers).map(
    ([name, time]) => `${name} ${typeof time === 'number' ? significant(time) : time}`,
  );
  return [
    work,
    significant(milliseconds),
    ratioToBestPeer === null ? '' : significant(ratioToBestPeer, 2),
    shareOfCeiling === null ? '' : `${significant(100 * shareOfCeiling, 2)}% of ${floor?.of}`,
    [...beside, note ?? []].flat().join('; '),
  ];
}
