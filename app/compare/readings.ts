import { create } from 'zustand';
import type { PanelId, Point } from '../../src/core/view.ts';
import { callEngine } from '../shell/engine-client.ts';
import { reporting } from '../shell/messages.ts';
import { useSession } from '../shell/session.ts';
import { latestWins } from '../ui/latest-wins.ts';
import { centreOf } from '../viewer/camera.ts';
import { type Line, useView } from '../viewer/view.ts';
import { useCompare } from './compare-state.ts';

export interface Profile {
  /** In pixels from the start of the line. */
  distances: number[];
  /** Null where there is no value. */
  curves: { id: PanelId; values: (number | null)[] }[];
}

interface Readings {
  /** Kept with its pixel, so that a value is never shown beside another's coordinates. */
  spot: { pixel: Point; values: Partial<Record<PanelId, number>> } | null;
  profile: Profile | null;
}

const MOST_STEPS = 4000;
const NONE: Readings = { spot: null, profile: null };

export const useReadings = create<Readings>(() => NONE);

/** Keeps the values under the crosshair and along the line up with the panels. Returns what stops it. */
export function startReadings(): () => void {
  const read = latestWins(() => reporting(readPanels));
  const subscriptions = [
    useView.subscribe((now, before) => (now.cursor !== before.cursor || now.line !== before.line) && read()),
    useCompare.subscribe((now, before) => now.answer !== before.answer && read()),
  ];
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
  };
}

async function readPanels(): Promise<void> {
  const { cursor, line } = useView.getState();
  const along = line ? pointsAlong(line) : [];
  const points = [...along, ...(cursor ? [cursor] : [])].map(centreOf);
  const shown = useCompare.getState().answer && useSession.getState().breakdown === null;
  if (points.length === 0 || !shown) return useReadings.setState(NONE);
  const read = Object.entries(await callEngine((engine) => engine.probe(points))) as [PanelId, Float32Array][];
  useReadings.setState({
    spot: cursor && {
      pixel: cursor,
      values: Object.fromEntries(read.map(([id, values]) => [id, values[along.length]])),
    },
    profile: line && {
      distances: along.map(({ x, y }) => Math.hypot(x - line[0].x, y - line[0].y)),
      curves: read.map(([id, values]) => ({
        id,
        values: Array.from(values.subarray(0, along.length), (value) => (Number.isFinite(value) ? value : null)),
      })),
    },
  });
}

/** One point for each row or column crossed, so that a line along either reads the pixels themselves. */
function pointsAlong([from, to]: Line): Point[] {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const steps = Math.min(MOST_STEPS, Math.max(1, Math.abs(dx), Math.abs(dy)));
  return Array.from({ length: steps + 1 }, (_, i) => ({ x: from.x + (dx * i) / steps, y: from.y + (dy * i) / steps }));
}
