import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { activate, dualPathway, softThreshold } from '../../src/core/activation.ts';
import { kernelOf } from '../../src/core/psf.ts';
import { dot, psnr, sum } from '../../src/core/statistics.ts';
import { UNROLLED_METHODS } from '../../src/core/unrolling.ts';
import { Unroller } from '../../src/engine/unroll/unroller.ts';
import { readModelFile } from '../../src/formats/model-file.ts';
import { detailsOf } from '../../src/methods/unrolled/details.ts';
import { gridFor, toGrid } from '../../src/operators/grid.ts';
import { blur } from '../oracles/blur.ts';
import { network, restoreFrame, windowOf } from '../oracles/drnn.ts';
import { proximalGradient } from '../oracles/unrolled.ts';
import { shrinkDetails } from '../oracles/wavelets.ts';
import { expectClose } from '../support/close.ts';
import { useGpu } from '../support/gpu.ts';
import { randomValues } from '../support/inputs.ts';
import { createBench } from './bench.ts';

const host = useGpu();
const minus = (a, b) => Float64Array.from(a, (value, i) => value - b[i]);
const plus = (a, b) => Float64Array.from(a, (value, i) => value + b[i]);

async function posedSample(id, excerpt = {}, changes = {}) {
  const bench = createBench(host.gpu);
  const settings = { ...(await bench.openSample(id)).settings, ...changes };
  const unroller = new Unroller(bench);
  const posed = await unroller.pose({ settings, frame: 2, side: 32, centre: null, ...excerpt });
  return { bench, unroller, posed, settings };
}

function inFrame({ width, height, margin }, values) {
  const at = (i) => (Math.floor(i / width) + margin) * (width + 2 * margin) + (i % width) + margin;
  return Float64Array.from({ length: width * height }, (_, i) => values[at(i)]);
}

test.each(['ista', 'fista'])('%s: every layer, score and stage is that of the float64 solver', async (method) => {
  const { unroller, posed } = await posedSample('spikes');
  const { lambda, scene } = posed.calibration;
  const kernel = kernelOf(scene.psf);
  const grid = gridFor(posed.region, 1, kernel);
  const y = posed.observed.values;
  const layers = proximalGradient(grid, kernel, y, { method, lambda, iterations: 20 });
  const { estimates, scores } = await unroller.run(method, []);
  expect(estimates).toHaveLength(21);
  expect(sum(estimates[0].values)).toBe(0);
  const peak = 10 ** (scores[0].psnr / 20) * Math.sqrt(dot(posed.truth.values, posed.truth.values) / y.length);
  for (const [l, { x }] of layers.entries()) {
    const [seen, misfit] = [inFrame(grid, x), minus(y, blur(grid, kernel, x))];
    const error = minus(seen, posed.truth.values);
    expectClose(estimates[l + 1].values, seen, 1e-4, `layer ${l + 1}`);
    expect(scores[l + 1].objective / (dot(misfit, misfit) / 2 + lambda * sum(x))).toBeCloseTo(1, 4);
    expect(scores[l + 1].misfit).toBeCloseTo(Math.sqrt(dot(misfit, misfit) / y.length) / scene.noise.sigma, 4);
    expect(scores[l + 1].active).toBeCloseTo(seen.filter(Boolean).length / y.length, 2);
    expect(scores[l + 1].psnr).toBeCloseTo(psnr(dot(error, error) / y.length, peak), 2);
  }

  const { stages, inputs } = await unroller.openLayer(method, [], 7, 0);
  const { u, descent, x } = layers[6];
  const z = minus(u, descent);
  const expected = { input: z, descent, u, x, cut: minus(x, u), output: minus(layers[7].u, layers[7].descent) };
  for (const [id, values] of Object.entries(expected)) expectClose(stages[id].values, inFrame(grid, values), 1e-3, id);
  expectClose(stages.residual.values, minus(y, blur(grid, kernel, z)), 1e-3);
  expect(stages.momentum.values.some(Boolean)).toBe(method === 'fista');
  expect(inputs).toEqual(stages.u.values);
  await unroller.release();
  expect(host.gpu.bytesInUse).toBe(0);
});

test('an edit reruns only the later layers, with the drawn curve, and undoing it gives the same bits', async () => {
  const { unroller } = await posedSample('spikes');
  const before = await unroller.run('bd2n2', []);
  const own = before.layers[17].activations[0];
  const curve = { ...own, coefficients: own.coefficients.map((c) => c / 2) };
  const edits = [
    { method: 'bd2n2', layer: 18, group: 0, curve },
    { method: 'ista', layer: 1, group: 0, curve: softThreshold(0) },
  ];
  const record = vi.spyOn(host.gpu, 'record');
  const after = await unroller.run('bd2n2', edits);
  // Three layers, and the residual of each.
  expect(record).toHaveBeenCalledTimes(6);
  const { stages } = await unroller.openLayer('bd2n2', edits, 18, 0);
  expect(record).toHaveBeenCalledTimes(7);
  record.mockRestore();

  expect(after.estimates.slice(0, 18)).toEqual(before.estimates.slice(0, 18));
  expectClose(
    after.estimates[18].values,
    stages.u.values.map((u) => activate(curve, u, false)),
    1e-4,
  );
  expect(after.scores[20].psnr).toBeLessThan(before.scores[20].psnr - 1);
  expect(after.uneditedScores).toEqual(before.scores);
  expect(await unroller.run('bd2n2', [])).toEqual(before);
  await unroller.release();
});

test('on a whole frame, the last layers score as in Compare', async () => {
  const { bench, unroller, posed, settings } = await posedSample('storm', { side: 128 }, { iterations: 20 });
  expect(posed.region).toEqual({ left: 0, top: 0, width: 96, height: 96 });
  const { panels } = await bench.render({
    settings,
    frame: 2,
    panels: [...UNROLLED_METHODS, 'drnn'],
    mode: 'result',
    camera: { width: 8, height: 8, centre: { x: 2, y: 1 }, zoom: 2 },
    colours: { plain: new Uint8Array(1024), signed: new Uint8Array(1024) },
    contrast: {},
  });
  for (const [i, method] of UNROLLED_METHODS.entries())
    expect((await unroller.run(method, [])).scores[20].psnr).toBeCloseTo(panels[i].psnr, 3);
  expect((await unroller.converged()).score.psnr).toBeCloseTo(panels[1].psnr, 3);
  expect((await unroller.drnnResult()).psnr).toBeCloseTo(panels[3].psnr, 3);
  await unroller.release();
});

test('a colour photograph: all three sharpen it, the stages add up, and an edit acts on its own bands', async () => {
  const { unroller, posed } = await posedSample('photograph', {}, { layers: 6 });
  expect([posed.observed.values.length, posed.truth.values.length]).toEqual([3 * 32 * 32, 3 * 32 * 32]);
  const [ista, fista, bd2n2] = await Promise.all(UNROLLED_METHODS.map((method) => unroller.run(method, [])));
  expect(bd2n2.estimates[0]).toEqual(posed.observed);
  for (const { scores } of [ista, fista, bd2n2]) expect(scores[6].psnr).toBeGreaterThan(scores[0].psnr + 1);
  const objectives = ista.scores.map(({ objective }) => objective);
  expect(objectives).toEqual(objectives.toSorted((a, b) => b - a));

  const { stages, inputs } = await unroller.openLayer('bd2n2', [], 3, 3);
  expectClose(plus(stages.input.values, stages.descent.values), stages.u.values, 1e-5);
  expect(stages.x).toEqual(bd2n2.estimates[3]);
  const change = minus(stages.x.values, bd2n2.estimates[2].values);
  expectClose(
    stages.momentum.values,
    change.map((value) => value * bd2n2.layers[2].momentum),
    1e-3,
  );
  expect(inputs).toHaveLength(3 * 3 * 32 * 32);

  const edited = await unroller.run('ista', [{ method: 'ista', layer: 6, group: 2, curve: softThreshold(50) }]);
  expect(edited.layers[5].activations.map(({ threshold }) => threshold === 50)).toEqual([false, false, true, false]);
  expect(edited.scores[6].active).toBeLessThan(ista.scores[6].active);
  await unroller.release();
});

test('the details that are plotted are those that the activations get', () => {
  const grid = { width: 7, height: 5, margin: 2, frames: 2 };
  const values = randomValues(11 * 9 * 2, 3);
  const seen = [[], [], [], []];
  shrinkDetails(grid, values, (detail, group) => seen[group].push(detail));
  const padded = toGrid({ width: 11, height: 9, margin: 0, frames: 2 }, values);
  for (const [group, details] of seen.entries()) expectClose(detailsOf(grid, padded, group), details, 1e-6);
});

test('DRNN’s patch, units and block are those of the float64 network, at a corner too', async () => {
  const { unroller, posed } = await posedSample('spikes');
  const model = await readModelFile(new File([readFileSync('public/models/spikes-drnn.safetensors')], 'model'));
  const { left, top } = posed.region;
  const inUnits = (values) => values.map((value) => value * model.scale);
  const frame = posed.observed.values.map((value) => value / model.scale);
  for (const pixel of [posed.striking, { x: left + 31, y: top }]) {
    const { patch, hidden, block } = await unroller.openPatch(pixel);
    const reach = patch.width >> 1;
    const window = windowOf(posed.region, frame, pixel.x - left - reach, pixel.y - top - reach, patch.width);
    expectClose(patch.values, inUnits(window), 1e-6);
    expectClose(block.values, inUnits(network(model.layers, window)), 1e-3);
    expect(hidden).toHaveLength(4);
    for (const { sums, t, outputs } of hidden)
      for (const [i, output] of outputs.entries()) expect(dualPathway(sums[i], t[i])).toBeCloseTo(output, 2);
  }
  const { estimate } = await unroller.drnnResult();
  expectClose(estimate.values, inUnits(restoreFrame(model.layers, posed.region, frame, 2)), 1e-3);
  await unroller.release();
});

test('an excerpt stays inside the frame, and nothing answers about a stack that has been replaced', async () => {
  const { bench, unroller, posed } = await posedSample('spikes', { frame: 999, centre: { x: -50, y: 500 } });
  expect(posed).toMatchObject({ frame: 49, region: { left: 0, top: 96, width: 32, height: 32 } });
  await bench.openSample('storm');
  await expect(unroller.run('ista', [])).rejects.toMatchObject({ name: 'Cancelled' });
});

test.each([3, 12, 28, 64])('with %i layers, BD²N² still improves an image', async (layers) => {
  const { unroller } = await posedSample('micrograph', { side: 64 }, { layers });
  const { scores } = await unroller.run('bd2n2', []);
  expect(scores[layers].psnr).toBeGreaterThan(scores[0].psnr + 0.5);
  await unroller.release();
});
