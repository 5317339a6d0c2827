import { clamp } from '../../src/core/statistics.ts';
import type { Point } from '../../src/core/view.ts';
import type { Spike } from '../../src/engine/learn/api.ts';

export const MOST_SPIKES = 100;
export const BRIGHTNESS = { least: 10, usual: 200, most: 255 };

export function spikeAt(spikes: Spike[], { x, y }: Point): Spike | undefined {
  return spikes.find((spike) => spike.x === x && spike.y === y);
}

export function toggled(spikes: Spike[], { x, y }: Point): Spike[] {
  const old = spikeAt(spikes, { x, y });
  if (old) return spikes.filter((spike) => spike !== old);
  return spikes.length < MOST_SPIKES ? [...spikes, { x, y, brightness: BRIGHTNESS.usual }] : spikes;
}

export function changed(spikes: Spike[], place: Point, change: (spike: Spike) => Partial<Spike>): Spike[] {
  const old = spikeAt(spikes, place);
  return spikes.map((spike) => (spike === old ? { ...spike, ...change(spike) } : spike));
}

export function brightened(spikes: Spike[], place: Point, by: number): Spike[] {
  return changed(spikes, place, ({ brightness }) => ({
    brightness: clamp(brightness + by, BRIGHTNESS.least, BRIGHTNESS.most),
  }));
}
