// Line charts side by side, with one vertical scale, as SVG.

export interface Chart {
  label: string;
  lines: { name: string; points: { x: number; y: number }[] }[];
}

const PLOT = { width: 300, height: 200, left: 44, top: 30, bottom: 44, right: 16 };
/** Told apart by their dashes as well as their colours. */
const STROKES = [
  'stroke="#d55e00" stroke-dasharray="2 3"',
  'stroke="#009e73" stroke-dasharray="7 3"',
  'stroke="#0072b2"',
];

export function lineCharts(title: string, charts: Chart[]): string {
  const { width, height, left, top, bottom, right } = PLOT;
  const pitch = left + width + right;
  const pointsOf = ({ lines }: Chart) => lines.flatMap(({ points }) => points);
  const down = axis(charts.flatMap(pointsOf).map(({ y }) => y));
  const toY = (y: number): number => Math.round(height * (1 - down.share(y)));
  const groups = charts.map((chart, c) => {
    const across = axis([0, ...pointsOf(chart).map(({ x }) => x)]);
    const toX = (x: number): number => Math.round(width * across.share(x));
    const marks = [
      ...down.ticks.map((y) => `<path d="M0 ${toY(y)}h${width}" stroke="#ddd"/>${text(-6, toY(y) + 4, y, 'end')}`),
      ...across.ticks.map((x) => text(toX(x), height + 16, x)),
      text(width / 2, height + 34, chart.label),
      ...chart.lines.map(({ name, points }, i) => {
        const path = points.map(({ x, y }) => `${toX(x)} ${toY(y)}`).join('L');
        const key = height - 14 * (i + 1);
        const line = `<path d="M${path}M${width - 84} ${key}h28" fill="none" stroke-width="2" ${STROKES[i]}/>`;
        return line + text(width - 50, key + 4, name, 'start');
      }),
    ];
    return `<g transform="translate(${c * pitch + left} ${top})">\n${marks.join('\n')}\n</g>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${charts.length * pitch}" height="${top + height + bottom}" font-family="sans-serif" font-size="12">
<title>${title}</title>
<rect width="100%" height="100%" fill="#fff"/>
${text(left, 18, title, 'start')}
${groups.join('\n')}
</svg>
`;
}

function text(x: number, y: number, content: string | number, anchor = 'middle'): string {
  return `<text x="${x}" y="${y}" text-anchor="${anchor}">${content}</text>`;
}

/** Round ticks that span the values. */
function axis(values: number[]): { ticks: number[]; share(value: number): number } {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const rough = (most - least || 1) / 7;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const [first, last] = [Math.floor(least / step), Math.ceil(most / step)];
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, i) => Number(((first + i) * step).toPrecision(6))),
    share: (value) => (value / step - first) / (last - first),
  };
}
