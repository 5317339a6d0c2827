// Runs the built command, as a user would: `npm test` builds it first.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '../../src/core/settings.ts';
import { dot, sum } from '../../src/core/statistics.ts';
import { readModelFile } from '../../src/formats/model-file.ts';
import { openStack } from '../../src/formats/open-stack.ts';
import { encodeSettings } from '../../src/formats/settings-file.ts';
import { FIXTURES } from '../formats/blobs.ts';

const folder = mkdtempSync(join(tmpdir(), 'resolvent-'));
const command = (line) => [resolve('dist/cli/resolvent.js'), ...line.split(' ')];
const attempt = (line, env = {}) =>
  spawnSync('node', command(line), { cwd: folder, encoding: 'utf8', env: { ...process.env, ...env } });
const fileOf = (name) => new File([readFileSync(join(folder, name))], name);

function run(line) {
  const result = attempt(line);
  expect(result.status, result.stderr).toBe(0);
  return result;
}

async function read(name, channel = 0) {
  const source = await openStack([fileOf(name)]);
  const info = await source.indexed;
  return { ...info, values: Float32Array.from(await source.read({ channel, position: 0 }, 0, info.frames)) };
}

async function decibels(name) {
  const [{ values }, { values: truth }] = [await read(name), await read('truth.tif')];
  const error = values.map((value, i) => value - truth[i]);
  return 10 * Math.log10(dot(truth, truth) / dot(error, error));
}

beforeAll(() => {
  symlinkSync(FIXTURES, join(folder, 'corpus'), 'junction');
  // Lopsided and not separable.
  writeFileSync(join(folder, 'psf.txt'), '0 1 3 0\n1 2 8 1\n0 0 2 4\n');
  writeFileSync(join(folder, 'zero.txt'), '0 0\n0 0\n');
  run('simulate spikes -o spikes.tif --truth truth.tif --size 41x30 --frames 6 --count 8 --noise 2 --psf psf.txt');
  run('simulate storm -o storm.tif --truth molecules.tif --size 50x43 --frames 12 --count 20');
  run('train bd2n2 -o bd2n2.safetensors --input spikes.tif --truth truth.tif --psf psf.txt --layers 5 --steps 6');
});
afterAll(() => rmSync(folder, { recursive: true }));

test('simulate blinking writes counts, with their truth and drift as tables', async () => {
  // In so small a field the haze is patchy, and must not be taken for molecules.
  run('simulate blinking -o blinks.tif --truth blinks.csv --true-drift drift.csv --drift 50 --size 20x16 --frames 5');
  expect(await read('blinks.tif')).toMatchObject({ width: 20, frames: 5, sampleType: 'uint16' });
  expect(await fileOf('blinks.csv').text()).toMatch(/^"id","frame","x \[nm\]".*\n1,1,/);
  expect((await fileOf('drift.csv').text()).split('\n')).toHaveLength(7);
  expect(attempt('simulate storm -o never.tif --drift 50')).toMatchObject({ status: 2 });
});

test('info describes a stack, and a folder as one', () => {
  expect(JSON.parse(run('info corpus/made/imagej_hyperstack.tif --json').stdout)).toMatchObject({
    width: 37,
    height: 21,
    frames: 12,
    channels: 2,
    sampleType: 'uint16',
    pixelSizeNm: expect.closeTo(108, 3),
    notices: [],
  });
  expect(run('info corpus/made/sequence').stdout).toMatch(/Frames +12/);
});

test('convert keeps values, channels, depth and calibration, or takes a part', async () => {
  const name = 'corpus/made/imagej_hyperstack.tif';
  run(`convert ${name} -o all.tif`);
  for (const channel of [0, 1]) {
    const { values, depth, channels } = await read(name, channel);
    expect(await read('all.tif', channel)).toMatchObject({
      values,
      depth,
      channels,
      sampleType: 'float32',
      pixelSizeNm: expect.closeTo(108, 3),
    });
  }
  run(`convert ${name} -o part.tif --channel 2 --frames 2:4`);
  expect((await read('part.tif')).values).toEqual((await read(name, 1)).values.subarray(777, 4 * 777));
});

test("with nothing but the file, the sources come out in the input's units and the estimates are reported", async () => {
  const { stderr, stdout } = run('deconvolve storm.tif -o fista.tif --method fista');
  expect(stdout).toBe('');
  expect(stderr).toMatch(/PSF +Gaussian, σ 1\.[23]\d* px \(estimated/);
  const result = await read('fista.tif');
  expect(result).toMatchObject({ width: 50, height: 43, frames: 12, pixelSizeNm: expect.closeTo(100, 3) });
  expect(sum(result.values) / sum((await read('molecules.tif')).values)).toBeCloseTo(1, 1);

  run('deconvolve storm.tif -o some.tif --method fista --frames 4:5');
  expect((await read('some.tif')).values).toEqual(result.values.subarray(3 * 2150, 5 * 2150));
});

test('a PSF file is applied the right way round, and FISTA outruns ISTA', async () => {
  for (const method of ['ista', 'fista'])
    run(`deconvolve spikes.tif -o ${method}.tif --method ${method} --psf psf.txt --layers 12`);
  expect(await decibels('fista.tif')).toBeGreaterThan(15);
  expect(await decibels('fista.tif')).toBeGreaterThan((await decibels('ista.tif')) + 2);
});

test('a settings file gives what the same options give', async () => {
  const settings = {
    ...DEFAULT_SETTINGS,
    psf: { kind: 'gaussian', sigma: 1.5 },
    lambda: 9,
    background: 150,
    iterations: 7,
  };
  writeFileSync(join(folder, 'settings.json'), encodeSettings(settings));
  run('deconvolve storm.tif -o a.tif --method fista --settings settings.json');
  run('deconvolve storm.tif -o b.tif --method fista --psf gaussian:1.5 --lambda 9 --background 150 --layers 7');
  expect((await read('a.tif')).values).toEqual((await read('b.tif')).values);
});

test('a trained model records what it is for, restores with it, and warns on other data', async () => {
  expect(await readModelFile(fileOf('bd2n2.safetensors'))).toMatchObject({
    psf: { width: 4, height: 3 },
    training: { steps: 6, sources: null },
  });
  run('deconvolve spikes.tif -o learned.tif --model bd2n2.safetensors');
  expect(await decibels('learned.tif')).toBeGreaterThan(22);
  expect(run('deconvolve storm.tif -o other.tif --model bd2n2.safetensors').stderr).toMatch(
    /Warning: the model does not match/,
  );
});

test('DRNN trains on pairs', async () => {
  run('train drnn -o drnn.safetensors --input spikes.tif --truth truth.tif --psf psf.txt --steps 100');
  run('deconvolve spikes.tif -o drnn.tif --method drnn --model drnn.safetensors');
  expect(await decibels('drnn.tif')).toBeGreaterThan(10);
});

test.each([
  ['deconvolve missing.tif -o out.tif --method fista', /missing.tif: no such file/],
  ['deconvolve corpus/bad/text.tif -o out.tif --method fista', /text.tif: .*not a TIFF/],
  ['deconvolve storm.tif -o storm.tif --method fista', /storm.tif: it is one of the inputs/],
  ['deconvolve storm.tif -o nowhere/out.tif --method fista', /nowhere: no such file/],
  ['deconvolve storm.tif -o out.tif --method fista --frames 5:13', /no frames 5 to 13/],
  ['deconvolve storm.tif -o out.tif --method fista --channel 2', /no channel 2/],
  ['deconvolve storm.tif -o out.tif --method fista --psf gaussian:0', /--psf gaussian:0/],
  ['deconvolve storm.tif -o out.tif --method fista --psf zero.txt', /zero.txt: the PSF sums to 0/],
  ['deconvolve storm.tif -o out.tif --method fista --noise 1,5', /--noise.*'1,5'/],
  ['deconvolve storm.tif -o out.tif --method drnn --lambda 2', /--lambda is for/],
  ['deconvolve storm.tif -o out.tif --method drnn --model bd2n2.safetensors', /it is a BD²N² model/],
  ['deconvolve storm.tif -o out.tif --psf gaussian:2 --model bd2n2.safetensors', /another PSF/],
  ['train drnn -o out.tif --input storm.tif --truth truth.tif', /truth.tif: a truth must have the frames and size/],
  ['deconvolve storm.tif -o out.tif', /Choose a --method/],
  ['train drnn -o out.tif', /Give --input, or --psf/],
])('%s exits 2 with one line', (line, cause) => {
  const { status, stderr } = attempt(line);
  expect(stderr).toMatch(cause);
  expect(stderr.trim().split('\n')).toHaveLength(1);
  expect(status).toBe(2);
  expect(readdirSync(folder).filter((name) => name.startsWith('out'))).toEqual([]);
});

test.runIf(process.platform === 'linux')('without an adapter it prints the command that gets one', () => {
  const { status, stderr } = attempt('deconvolve storm.tif -o out.tif --method fista', {
    VK_ICD_FILENAMES: join(folder, 'none.json'),
  });
  expect(stderr).toMatch(/micromamba create .* mesa-lavapipe/);
  expect(status).toBe(1);
});

test('an interrupted run leaves the old output, and nothing else', async () => {
  writeFileSync(join(folder, 'kept.tif'), 'the old result');
  const kept = () => readdirSync(folder).filter((name) => name.startsWith('kept'));
  const child = spawn('node', command('simulate storm -o kept.tif --frames 100000'), { cwd: folder });
  await vi.waitFor(() => expect(kept()).toHaveLength(2), { timeout: 60_000 });
  child.kill('SIGINT');
  await once(child, 'exit');
  expect(kept()).toEqual(['kept.tif']);
  expect(readFileSync(join(folder, 'kept.tif'), 'utf8')).toBe('the old result');
});

test('a colour picture is blurred, refused without its PSF, and restored to TIFF and PNG alike', async () => {
  symlinkSync(resolve('public/pictures/chelsea.png'), join(folder, 'cat.png'));
  run('blur cat.png -o shaken.png --psf motion:9:30 --noise 1');
  const refusal = attempt('deconvolve shaken.png -o sharp.tif --method wiener');
  expect([refusal.status, refusal.stderr]).toEqual([
    2,
    expect.stringMatching(/^resolvent: shaken.png: .*give --psf.*\n$/),
  ]);

  expect(run('deconvolve shaken.png -o sharp.tif --method wiener --psf motion:9:30').stderr).toMatch(/Scene +image/);
  run('deconvolve shaken.png -o sharp.png --method wiener --psf motion:9:30');
  for (const channel of [0, 1, 2]) {
    const [cat, shaken, tiff, png] = await Promise.all(
      ['cat.png', 'shaken.png', 'sharp.tif', 'sharp.png'].map((name) => read(name, channel)),
    );
    const squaredError = ({ values }) => sum(values.map((value, i) => (value - cat.values[i]) ** 2));
    expect(tiff.colour).toBe(true);
    expect(squaredError(tiff)).toBeLessThan(squaredError(shaken) / 2);
    expect(png.values.every((value, i) => value === Math.round(Math.min(255, Math.max(0, tiff.values[i]))))).toBe(true);
  }
});

test('localize needs a pixel size, and then gives a table, its scores and a figure', () => {
  const refusal = attempt('localize spikes.tif -o none.csv');
  expect([refusal.status, refusal.stderr]).toEqual([2, expect.stringMatching(/spikes.tif: .*give --pixel-size/)]);
  // In so small a field the haze is patchy, and must not be taken for molecules.
  run('simulate blinking -o blinks.tif --truth blinks.csv --size 40x36 --frames 20 --count 6');
  const { stdout } = run('localize blinks.tif -o found.csv --method fista --truth blinks.csv --image found.png');
  expect(Number(/efficiency ([\d.]+)/.exec(stdout)[1])).toBeGreaterThan(50);
  expect(readFileSync(join(folder, 'found.csv'), 'utf8')).toMatch(/^"id","frame","x \[nm\]","y \[nm\]".*\n1,1,/);
  expect(readFileSync(join(folder, 'found.png')).readUInt32BE(16)).toBe(400);
});

test('localize keeps to a region and frames, and counts photons by dark frames and the kind of camera', () => {
  const movie = '--size 40x36 --frames 20 --spot gaussian';
  run(`simulate blinking -o lit.tif ${movie} --count 4`);
  run(`simulate blinking -o dark.tif ${movie} --count 0 --haze 0`);
  const options = '--method gaussian --region 20,0,20,36 --frames 3:12 --dark dark.tif --camera emccd';
  const { stderr } = run(`localize lit.tif -o part.csv ${options}`);
  expect(Number(/Offset +([\d.]+) counts \(measured in dark.tif/.exec(stderr)[1])).toBeCloseTo(200, 0);
  const [slope, gain] = ['Slope', 'Gain'].map((name) => Number(new RegExp(`${name} +([\\d.]+)`).exec(stderr)[1]));
  expect([gain, slope / 16]).toEqual([slope / 2, expect.closeTo(1, 0.3)]);
  expect(stderr).not.toMatch(/rest on an assumption/);
  const rows = readFileSync(join(folder, 'part.csv'), 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',').map(Number));
  expect(rows.length).toBeGreaterThan(3);
  expect(rows.filter(([, frame, x]) => frame < 3 || frame > 12 || x < 2000)).toEqual([]);
  expect(attempt('localize lit.tif -o none.csv --dark lit.tif').stderr).toMatch(/lit.tif: .*not dark frames/);
});
