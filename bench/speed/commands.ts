// The built command line, from file to file, each run a cold start.
import { spawnSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readingMs } from './ceilings.ts';
import { type Row, timed } from './timing.ts';

/** Loaded ahead of the command, which then tells its peak memory as it ends. */
const TELL_MEMORY = 'data:text/javascript,process.on("exit",()=>console.log("peak",process.resourceUsage().maxRSS))';

function resolvent(folder: string, line: string): { mebibytes: number } {
  const command = ['--import', TELL_MEMORY, resolve('dist/cli/resolvent.js'), ...line.split(' ')];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { cwd: folder, encoding: 'utf8' });
  if (status !== 0) throw new Error(`resolvent ${line}\n${stderr}`);
  return { mebibytes: Math.round(Number(/peak (\d+)/.exec(stdout)?.[1]) / 1024) };
}

export function simulated(folder: string, kind: string, size: string, frames: number, more = ''): string {
  const name = `${kind}-${size}-${frames}.tif`;
  resolvent(folder, `simulate ${kind} -o ${name} --size ${size} --frames ${frames}${more}`);
  return name;
}

async function commandRow(folder: string, work: string, line: string): Promise<Row & { mebibytes: number }> {
  let mebibytes = 0;
  const milliseconds = await timed(() => ({ mebibytes } = resolvent(folder, line)));
  const floor = { of: 'reading the file', milliseconds: await readingMs(join(folder, line.split(' ')[1])) } as const;
  return { part: 'commands', work, milliseconds, floor, mebibytes, note: `${mebibytes} MiB` };
}

export async function* commandRows(folder: string, software: boolean): AsyncGenerator<Row> {
  const row = (work: string, line: string): Promise<Row> => commandRow(folder, work, line);
  const spikes = '-o out.tif --scene spikes';
  copyFileSync('public/models/storm-bd2n2.safetensors', join(folder, 'model.safetensors'));
  const tiny = simulated(folder, 'storm', '32x32', 1);
  yield row('`info`, 32²', `info ${tiny}`);
  yield row('FISTA, one frame of 32²', `deconvolve ${tiny} ${spikes} --method fista`);

  const frames = software ? 20 : 2000;
  const movie = simulated(folder, 'storm', '129x129', frames);
  yield row(`FISTA, ${frames} × 129², 100 layers`, `deconvolve ${movie} ${spikes} --method fista --layers 100`);
  yield row(`BD²N², ${frames} × 129², with a model`, `deconvolve ${movie} ${spikes} --model model.safetensors`);
  for (const [size, count] of software
    ? ([
        ['32x32', 2000],
        ['1021x67', 7],
        ['1024x1024', 1],
      ] as const)
    : ([
        ['32x32', 100_000],
        ['1021x67', 700],
        ['4096x4096', 3],
      ] as const)) {
    const name = simulated(folder, 'storm', size, count);
    yield row(`BD²N², ${count} × ${size}, with a model`, `deconvolve ${name} ${spikes} --model model.safetensors`);
  }

  copyFileSync('public/pictures/camera.png', join(folder, 'sharp.png'));
  const methods = {
    wiener: [3, 127],
    'richardson-lucy': [15],
    fista: [15],
    bd2n2: [3, 15, 127],
    drnn: software ? [] : [15],
  };
  for (const side of new Set(Object.values(methods).flat()))
    resolvent(folder, `blur sharp.png -o blurred-${side}.png --psf motion:${side - 1}:30 --noise 2`);
  for (const [method, sides] of Object.entries(methods)) {
    for (const side of sides) {
      const line = `deconvolve blurred-${side}.png -o out.png --method ${method} --psf motion:${side - 1}:30`;
      yield row(`\`${method}\`, a PNG of 512², motion of ${side - 1} pixels`, line);
    }
  }

  const length = software ? 50 : 9994;
  const blinking = simulated(folder, 'blinking', '129x129', length, ' --preset paper');
  for (const method of ['bd2n2', 'gaussian'])
    yield row(
      `\`localize\`, \`${method}\`, ${length} × 129², 100 emitters in each`,
      `localize ${blinking} -o out.csv --method ${method}`,
    );
}

/** Ten times the frames. Each row's note compares it with the one before. */
export async function* scalingRows(folder: string, software: boolean): AsyncGenerator<Row> {
  const works = {
    convert: [(name: string) => `convert ${name} -o out.tif`, software ? 2000 : 10_000],
    deconvolve: [
      (name: string) => `deconvolve ${name} -o out.tif --scene spikes --method fista --layers 20`,
      software ? 300 : 10_000,
    ],
    localize: [(name: string) => `localize ${name} -o out.csv --method fista`, software ? 100 : 10_000],
  } as const;
  for (const [command, [lineFor, frames]] of Object.entries(works)) {
    let before: (Row & { mebibytes: number }) | undefined;
    for (const count of [frames, 10 * frames]) {
      const name = simulated(folder, 'blinking', '47x61', count, ' --preset sparse');
      const row = await commandRow(folder, `\`${command}\`, ${count} × 47x61`, lineFor(name));
      const growth =
        before &&
        `: ${(row.milliseconds / before.milliseconds).toFixed(1)} times the time, and ${(row.mebibytes / before.mebibytes).toFixed(2)} times the memory`;
      before = row;
      yield { ...row, part: 'scaling', note: `${row.note}${growth ?? ''}` };
    }
  }
}
