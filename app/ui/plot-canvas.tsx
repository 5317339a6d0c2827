import 'uplot/dist/uPlot.min.css';
import { type PointerEvent, type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import uPlot from 'uplot';
import { clamp } from '../../src/core/statistics.ts';
import type { LinePlotProps, PlotAxis } from './line-plot.tsx';
import { type PlotLook, plotOptions } from './plot-options.ts';
import { themeValue, useTheme } from './theme.ts';
import { useSize } from './use-size.ts';

export default function PlotCanvas(props: LinePlotProps): ReactNode {
  const { summary, onPick, children } = props;
  const element = useRef<HTMLDivElement>(null);
  const size = useSize(element);
  const light = useTheme((state) => state.light);
  const latest = useRef(props);
  const [plot, setPlot] = useState<{ chart: uPlot; look: string } | null>(null);
  const look = JSON.stringify({ ...lookOf(props), light });
  useLayoutEffect(() => {
    latest.current = props;
  });

  useEffect(() => {
    if (!size?.width || !size.height) return undefined;
    const options = plotOptions(JSON.parse(look), (key) => latest.current[`${key}Axis`]?.range);
    const chart = new uPlot(
      { ...options, ...size, hooks: { draw: [(chart) => drawMarker(chart, latest.current.marker)] } },
      dataOf(latest.current),
      element.current as HTMLElement,
    );
    chart.ctx.canvas.role = 'img';
    chart.ctx.canvas.setAttribute('aria-label', latest.current.summary ?? '');
    setPlot({ chart, look });
    return () => chart.destroy();
  }, [size, look]);

  useEffect(() => {
    if (plot?.look !== look) return;
    plot.chart.setData(dataOf(props));
    plot.chart.ctx.canvas.setAttribute('aria-label', summary ?? '');
  });

  const pick = (event: PointerEvent): void => {
    if (!plot || !onPick || event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const { left, width } = plot.chart.over.getBoundingClientRect();
    onPick(plot.chart.posToVal(clamp(event.clientX - left, 0, width), 'x'));
  };
  return (
    <div
      ref={element}
      className="plot-area"
      data-pickable={onPick !== undefined}
      onPointerDown={pick}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && pick(event)}
    >
      {plot && createPortal(children, plot.chart.over)}
    </div>
  );
}

function lookOf({ series, xAxis, yAxis, rightAxis, fontSize = 11 }: LinePlotProps): PlotLook {
  const look = (axis?: PlotAxis): PlotAxis => ({ ...axis, range: undefined });
  return {
    series: series.map(({ values: _, x: __, ...rest }) => rest),
    axes: { x: look(xAxis), y: look(yAxis), right: look(rightAxis) },
    fontSize,
  };
}

function dataOf({ x, series, yAxis, rightAxis }: LinePlotProps): uPlot.AlignedData {
  const columns = series.map(({ values, onRight }) => {
    const least = (onRight ? rightAxis : yAxis)?.log ? 0 : Number.NEGATIVE_INFINITY;
    return Array.from(values, (value) => (value !== null && Number.isFinite(value) && value > least ? value : null));
  });
  if (series.every((one) => !one.x)) return [Array.from(x), ...columns];
  return uPlot.join(series.map((one, i) => [Array.from(one.x ?? x), columns[i]]));
}

function drawMarker(chart: uPlot, marker: number | null | undefined): void {
  if (marker === null || marker === undefined) return;
  const { ctx, bbox } = chart;
  const x = Math.round(chart.valToPos(marker, 'x', true));
  if (x < bbox.left - 1 || x > bbox.left + bbox.width + 1) return;
  ctx.save();
  ctx.fillStyle = themeValue('text');
  ctx.globalAlpha = 0.6;
  ctx.fillRect(x - Math.floor(devicePixelRatio / 2), bbox.top, Math.round(devicePixelRatio), bbox.height);
  ctx.restore();
}
