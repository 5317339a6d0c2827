// What it costs to look at a table, by its length. Give the numbers of rows to try others.
import { openGpu } from '../src/cli/adapter.ts';
import { allocateLocalizations, type Localizations } from '../src/core/localizations.ts';
import { seededRandom } from '../src/core/random.ts';
import { median, significant } from '../src/core/statistics.ts';
import type { Camera } from '../src/core/view.ts';
import type { Surface } from '../src/display/painter.ts';
import { Easel } from '../src/engine/localize/easel.ts';
import { Scheduler } from '../src/engine/scheduler.ts';
import { indexPoints } from '../src/localize/point-index.ts';
import { startTable } from './table.ts';

const FIELD = { width: 256, height: 256, frames: 1, pixelSizeNm: 100 };
const PANEL = { width: 640, height: 640 };
const ZOOMS = { 'Whole field': 2.5, '10 nm a pixel': 10, '1 nm a pixel': 100 };
const PAN = { views: 15, pixels: 4 };
const colours = { plain: new Uint8Array(1024), signed: new Uint8Array(1024) };

/** Points on sixty straight filaments through the middle half of the field, with uncertainties around 8 nm. */
function filaments(rows: number): Localizations {
  const random = seededRandom(1);
  const side = FIELD.width * FIELD.pixelSizeNm;
  const lines = Array.from({ length: 60 }, (_, i) => {
    const [x, y] = [0, 1].map(() => side * (i === 0 ? 0.5 : random.uniform(0.25, 0.75)));
    return { x, y, angle: random.uniform(0, Math.PI) };
  });
  const table = allocateLocalizations(rows);
  for (let row = 0; row < rows; row++) {
    const { x, y, angle } = lines[row % lines.length];
    const along = side * random.uniform(-0.25, 0.25);
    table.uncertainty[row] = 8 * Math.exp(0.4 * random.normal());
    table.x[row] = x + along * Math.cos(angle) + 15 * random.normal();
    table.y[row] = y + along * Math.sin(angle) + 15 * random.normal();
  }
  return table;
}

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const gpu = await openGpu();
const texture = gpu.device.createTexture({
  label: 'panel',
  size: PANEL,
  format: 'rgba8unorm',
  usage: GPUTextureUsage.RENDER_ATTACHMENT,
});
const surface: Surface<void> = { format: texture.format, picture: (_, __, draw) => draw(texture) };
console.log(`${gpu.adapter.name}, a panel of ${PANEL.width} × ${PANEL.height}\n`);
const row = startTable('Rows', 'Sorting, ms', 'View', 'Until sharp, ms', 'Each view in a pan, ms', 'GPU memory, MiB');
const given = process.argv.map(Number).filter(Number.isInteger);

// The first pass compiles the shaders, and is not shown.
for (const [pass, rows] of [1000, ...(given.length > 0 ? given : [1e5, 1e6, 1e7])].entries()) {
  const table = filaments(rows);
  const start = performance.now();
  const index = indexPoints(table, FIELD);
  const sorting = performance.now() - start;
  let onTiles = (): void => undefined;
  const easel = new Easel(gpu, surface, new Scheduler(gpu), () => onTiles());
  const draw = async (camera: Camera): Promise<boolean> =>
    (await easel.draw({ panels: ['bd2n2'], camera, colours, brightness: 1 }, { bd2n2: index }))[0].pending;
  const drawSharp = async (camera: Camera): Promise<void> => {
    for (;;) {
      const made = new Promise<void>((resolve) => {
        onTiles = resolve;
      });
      if (!(await draw(camera))) return;
      await made;
    }
  };

  for (const [name, zoom] of Object.entries(ZOOMS)) {
    const path = Array.from({ length: PAN.views }, (_, i) => ({
      ...PANEL,
      zoom,
      centre: { x: FIELD.width / 2 + (i * PAN.pixels) / zoom, y: FIELD.height / 2 },
    }));
    const first = await timed(() => drawSharp(path[0]));
    await drawSharp(path[PAN.views - 1]);
    const times: number[] = [];
    for (const camera of path) times.push(await timed(() => draw(camera)));
    const figures = [first, median(times), gpu.bytesInUse / 2 ** 20].map((value) => significant(value, 2));
    if (pass > 0) row(rows.toLocaleString('en'), significant(sorting, 2), name, ...figures);
  }
  await easel.dispose();
}
gpu.dispose();
