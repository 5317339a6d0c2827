// Times Resolvent beside its peers and the machine's own limits. Arguments choose among the parts.
// A software adapter gets smaller work, and says nothing about a GPU.
import { execSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openGpu } from '../src/cli/adapter.ts';
import { significant } from '../src/core/statistics.ts';
import { Job } from '../src/gpu/job.ts';
import { appRows } from './speed/app.ts';
import { ceilingsOf } from './speed/ceilings.ts';
import { commandRows, scalingRows } from './speed/commands.ts';
import { kernelRows } from './speed/kernels.ts';
import { browserPeers, torchFigures } from './speed/peers.ts';
import { COLUMNS, cellsOf, type Row, summarised } from './speed/timing.ts';
import { startTable } from './table.ts';

const { values: options, positionals } = parseArgs({
  options: { json: { type: 'boolean' }, 'no-peers': { type: 'boolean' }, torch: { type: 'string' } },
  allowPositionals: true,
});
const torch = options.torch ? torchFigures(options.torch) : {};
const folder = mkdtempSync(join(tmpdir(), 'resolvent-speed-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
const gpu = await openGpu();
const job = new Job(gpu);
const { name, software } = gpu.adapter;
const ceilings = await ceilingsOf(job);

const PARTS: Record<string, () => AsyncGenerator<Row>> = {
  kernels: () => kernelRows({ job, ceilings, torch, peers: options['no-peers'] ? undefined : browserPeers(gpu) }),
  commands: () => commandRows(folder, software),
  scaling: () => scalingRows(folder, software),
  app: () => appRows(folder, software),
};
const chosen = positionals.length > 0 ? positionals : Object.keys(PARTS);
if (chosen.some((part) => !PARTS[part])) throw new Error(`The parts are ${Object.keys(PARTS).join(', ')}.`);
if (chosen.some((part) => part !== 'kernels')) execSync('npm run build', { stdio: ['ignore', 'ignore', 2] });

if (!options.json) {
  const [copying, products] = [ceilings.bytesPerMs, 2 * ceilings.productsPerMs].map((rate) => significant(rate / 1e6));
  console.log(`On ${name}${software ? ', NOT A HARDWARE GPU' : ''}: ${copying} GB/s, ${products} GFLOP/s`);
}
const rows: Row[] = [];
for (const part of chosen) {
  if (!options.json) console.log(`\n${part}\n`);
  const print = options.json ? undefined : startTable(...COLUMNS);
  for await (const row of PARTS[part]()) {
    rows.push(row);
    print?.(...cellsOf(row));
  }
}
if (options.json) console.log(JSON.stringify({ adapter: gpu.adapter, ceilings, rows: rows.map(summarised) }, null, 2));
// The peers' devices would keep the process alive.
process.exit();
