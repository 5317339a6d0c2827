// Runs the built command, as a user would: `npm test` builds it first.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { encodeAnyPsfModel, readModelFile } from '../../src/formats/model-file.ts';
import { randomDrnnLayers } from '../support/inputs.ts';

const folder = mkdtempSync(join(tmpdir(), 'resolvent-'));
const command = (line) => [resolve('dist/cli/resolvent.js'), 'train', ...line.split(' ')];
const attempt = (line) => spawnSync('node', command(line), { cwd: folder, encoding: 'utf8' });
const modelOf = (name) => readModelFile(new File([readFileSync(join(folder, name))], name));
const BLUR = '--psf motion:3:30 --noise 5';
const TINY = `${BLUR} --images photos --start random --patch 7 --block 3 --hidden 16,12 --batch 64`;

function run(line) {
  const result = attempt(line);
  expect(result.status, result.stderr).toBe(0);
  return result;
}

beforeAll(() => {
  mkdirSync(join(folder, 'photos'));
  copyFileSync('public/pictures/camera.png', join(folder, 'photos/camera.png'));
  copyFileSync('public/models/spikes-drnn.safetensors', join(folder, 'spikes.safetensors'));
  writeFileSync(join(folder, 'photos/notes.txt'), 'not a picture');
  const trunk = { method: 'drnn', origin: 'A test', layers: randomDrnnLayers([49, 10, 9]) };
  writeFileSync(join(folder, 'trunk.safetensors'), encodeAnyPsfModel(trunk));
});
afterAll(() => rmSync(folder, { recursive: true }));

test('an interrupted run leaves only a checkpoint, and --resume finishes it', async () => {
  const line = `drnn -o m.safetensors ${TINY} --steps 1000`;
  const child = spawn('node', command(line), { cwd: folder });
  child.stderr.on('data', (text) => String(text).includes('Step ') && child.kill('SIGINT'));
  await once(child, 'exit');
  expect(existsSync(join(folder, 'm.safetensors'))).toBe(false);
  const { training } = await modelOf('m.checkpoint.safetensors');
  expect(attempt(`${line} --resume --noise 6`).stderr).toMatch(/it is for another PSF or noise level/);

  const { stderr } = run(`${line} --resume`);
  expect(stderr).toMatch(/Passed over notes.txt/);
  expect(stderr).toContain(`step ${training.steps},`);
  const model = await modelOf('m.safetensors');
  expect(model).toMatchObject({
    scene: 'image',
    scale: 255,
    noise: { sigma: 5 },
    training: { steps: 1000, frames: 1 },
  });
  expect(model.layers.map(({ inputs }) => inputs)).toEqual([49, 16, 12]);
  expect(model.training.loss).toBeLessThan(training.loss);
  expect(existsSync(join(folder, 'm.checkpoint.safetensors'))).toBe(false);
});

test('--from adapts an any-PSF model on the bundled pictures, and then tunes the result', async () => {
  run(`drnn -o first.safetensors --from trunk.safetensors ${BLUR} --patch 9 --optimizer lbfgs --steps 2`);
  run('drnn -o second.safetensors --from first.safetensors --optimizer muon --steps 3');
  const [first, second] = [await modelOf('first.safetensors'), await modelOf('second.safetensors')];
  expect([first.layers[0].inputs, first.training.frames, second.psf]).toEqual([81, 4, first.psf]);
  expect(second.training).toMatchObject({ optimizer: 'muon', steps: 3 });
});

test.each([
  [`drnn --images photos --noise 5`, /Give --psf/],
  [`drnn --scene image --psf gaussian:1`, /Give --noise, on a scale where white is 255/],
  [`drnn --scene image --psf defocus:40 --noise 5`, /up to 31 pixels/],
  [`drnn --scene image ${BLUR} --input a.tif --truth b.tif`, /--truth is for spikes/],
  [`drnn --scene image ${BLUR} --hidden 8`, /--hidden needs --start random/],
  [`drnn ${BLUR} --optimizer adam`, /--optimizer is for training on pictures/],
  [`bd2n2 --scene image ${BLUR} --minutes 1`, /--minutes is for drnn/],
  [`drnn ${BLUR} --from spikes.safetensors`, /it is for spikes, not images/],
  [`drnn ${TINY} --resume`, /no.checkpoint.safetensors: there is no checkpoint/],
])('train %s is refused', (line, cause) => {
  const { status, stderr } = attempt(`${line} -o no.safetensors`);
  expect([status, stderr]).toEqual([2, expect.stringMatching(cause)]);
});
