import 'uplot/dist/uPlot.min.css';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import uPlot from 'uplot';
import type { PanelId } from '../../src/core/view.ts';
import { formatValue } from '../ui/format.ts';
import { PANEL_DASHES } from '../ui/panel-style.tsx';
import { themeValue } from '../ui/theme.ts';
import { useSize } from '../ui/use-size.ts';
import type { Profile } from './readings.ts';

/** Loaded on demand, with uPlot. It takes the theme's colours when it is mounted. */
export default function ProfileChart({
  profile,
  pixelSizeNm,
  twoAxes,
}: {
  profile: Profile;
  pixelSizeNm: number | null;
  /** Blurred spikes are far lower than the sources that they spread, and sit on a background. */
  twoAxes: boolean;
}): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const size = useSize(element);
  const [plot, setPlot] = useState<{ chart: uPlot; ids: string } | null>(null);
  const ids = profile.curves.map(({ id }) => id).join();
  const unit = pixelSizeNm === null ? 'px' : 'µm';

  useEffect(() => {
    if (!size || !ids) return undefined;
    const chart = new uPlot(
      { ...options(ids.split(',') as PanelId[], unit, twoAxes), ...size },
      [[]],
      element.current as HTMLElement,
    );
    setPlot({ chart, ids });
    return () => chart.destroy();
  }, [size, ids, unit, twoAxes]);

  useEffect(() => {
    const distances = profile.distances.map((pixels) =>
      pixelSizeNm === null ? pixels : (pixels * pixelSizeNm) / 1000,
    );
    if (plot?.ids === ids) plot.chart.setData([distances, ...profile.curves.map(({ values }) => values)]);
  }, [plot, ids, profile, pixelSizeNm]);

  return (
    <div
      ref={element}
      className="profile-chart"
      role="img"
      aria-label={`Values at ${profile.distances.length} points along the line`}
    />
  );
}

function options(ids: PanelId[], unit: string, twoAxes: boolean): Omit<uPlot.Options, 'width' | 'height'> {
  const axis = (suffix: string): uPlot.Axis => ({
    font: `11px ${themeValue('font')}`,
    stroke: themeValue('muted'),
    grid: { stroke: themeValue('line'), width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map((tick) => formatValue(tick) + suffix),
  });
  return {
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false } },
    axes: [
      { ...axis(` ${unit}`), size: 24, space: 80 },
      { ...axis(''), size: 56, space: 24 },
      { ...axis(''), size: 56, space: 24, scale: 'input', side: 1, show: twoAxes, grid: { show: false } },
    ],
    series: [
      {},
      ...ids.map((id) => ({
        scale: id === 'blurred' && twoAxes ? 'input' : 'y',
        stroke: themeValue(id),
        width: 1.5,
        dash: PANEL_DASHES[id].map((length) => length * devicePixelRatio),
        points: { show: false },
      })),
    ],
  };
}
