import uPlot from 'uplot';
import { significant } from '../../src/core/statistics.ts';
import type { PlotAxis, PlotSeries } from './line-plot.tsx';
import { themeValue } from './theme.ts';

/** All of a plot but its data and ranges. A change to it makes a new chart. */
export interface PlotLook {
  series: Omit<PlotSeries, 'values' | 'x'>[];
  axes: Record<ScaleKey, Omit<PlotAxis, 'range'>>;
  fontSize: number;
}

export type ScaleKey = 'x' | 'y' | 'right';

const WHOLE_STEPS = Array.from({ length: 27 }, (_, i) => [1, 2, 5][i % 3] * 10 ** Math.floor(i / 3));
const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

export function plotOptions(
  { series, axes, fontSize }: PlotLook,
  rangeOf: (key: ScaleKey) => PlotAxis['range'],
): Omit<uPlot.Options, 'width' | 'height'> {
  const font = `${fontSize}px ${themeValue('font')}`;
  const scale = (key: ScaleKey): uPlot.Scale => ({
    time: false,
    distr: axes[key].log ? 3 : 1,
    range: (_, least, most) => [...(rangeOf(key) ?? fitted(key, axes[key], least, most))],
  });
  const axis = (key: ScaleKey): uPlot.Axis => {
    const { label, log, whole, suffix = '', hidden } = axes[key];
    return {
      scale: key,
      show: !hidden,
      side: { x: 2, y: 3, right: 1 }[key],
      font,
      label,
      labelFont: font,
      labelSize: 1.5 * fontSize,
      size: (key === 'x' ? 2 : 4.2) * fontSize,
      space: (key === 'x' ? 5 + suffix.length / 2 : 2.4) * fontSize,
      gap: 4,
      stroke: themeValue('muted'),
      grid: { show: key !== 'right', stroke: themeValue('line'), width: 1 },
      ticks: { show: false },
      ...(whole && !log && { incrs: WHOLE_STEPS }),
      ...(log && { splits: (_, __, least, most) => logTicks(least, most), filter: (_, ticks) => ticks }),
      values: (_, ticks) => ticks.map((tick) => formatTick(tick) + suffix),
    };
  };
  const keys: ScaleKey[] = series.some(({ onRight }) => onRight) ? ['x', 'y', 'right'] : ['x', 'y'];
  return {
    legend: { show: false },
    cursor: { show: false },
    padding: [0.7 * fontSize, keys.length > 2 && !axes.right.hidden ? 0 : 1.4 * fontSize, null, null],
    scales: Object.fromEntries(keys.map((key) => [key, scale(key)])),
    axes: keys.map(axis),
    series: [{}, ...series.map(seriesOptions)],
  };
}

function fitted(key: ScaleKey, { log }: PlotAxis, least: number | null, most: number | null): uPlot.Range.MinMax {
  if (least === null || most === null) return log ? [1, 10] : [0, 1];
  if (key === 'x' && most > least) return [least, most];
  return log ? [least / 1.25, most * 1.25] : uPlot.rangeNum(least, most, 0.1, true);
}

function seriesOptions({
  colour,
  dash = [],
  shape = 'line',
  width,
  onRight,
}: PlotLook['series'][number]): uPlot.Series {
  const stroke = themeValue(colour);
  const faint = `color-mix(in srgb, ${stroke} ${shape === 'bars' ? 45 : 22}%, transparent)`;
  const common = { scale: onRight ? 'right' : 'y', stroke, points: { show: false } };
  const dots = { show: true, size: width ?? 5, width: 0, fill: stroke };
  if (shape === 'bars') return { ...common, width: 0, fill: faint, paths: uPlot.paths.bars?.({ size: [0.9] }) };
  if (shape === 'points') return { ...common, points: dots, paths: () => null };
  if (shape === 'stems') {
    return { ...common, width: 0, fill: stroke, points: dots, paths: uPlot.paths.bars?.({ size: [1, 1.5] }) };
  }
  return {
    ...common,
    width: width ?? 1.75,
    dash: dash.map((length) => length * devicePixelRatio),
    ...(shape === 'area' && { fill: faint }),
  };
}

/** Powers of ten, thinned over a long range and filled in over a short one. */
function logTicks(least: number, most: number): number[] {
  const decades = Math.log10(most / least);
  const leads = decades > 2.5 ? [1] : decades > 0.8 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 6, 8];
  const stride = Math.ceil(decades / 6);
  const ticks: number[] = [];
  for (let power = Math.floor(Math.log10(least) / stride) * stride; 10 ** power <= most; power += stride) {
    ticks.push(...leads.map((lead) => significant(lead * 10 ** power, 2)));
  }
  return ticks.filter((tick) => tick >= least && tick <= most);
}

function formatTick(tick: number): string {
  const size = Math.abs(tick);
  if (size === 0 || (size >= 1e-3 && size < 1e5)) return String(significant(tick, 5)).replace('-', '−');
  const [lead, power] = significant(tick, 3).toExponential().replace('+', '').split('e');
  const raised = power.replace(/./g, (digit) => (digit === '-' ? '⁻' : SUPERSCRIPTS[Number(digit)]));
  return `${lead === '1' ? '' : `${lead.replace('-', '−')}·`}10${raised}`;
}
