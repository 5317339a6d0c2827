import { expect, test } from 'vitest';
import { seededRandom } from '../../src/core/random.ts';
import { measure, probe } from '../../src/display/measure.ts';
import { createPainter } from '../../src/display/painter.ts';
import { download } from '../../src/gpu/transfer.ts';
import { toGrid } from '../../src/operators/grid.ts';
import { useGpu } from '../support/gpu.ts';

const host = useGpu();
const [width, height] = [71, 37];
const grid = { width, height, margin: 3, frames: 1 };
const random = seededRandom(1);
const [values, reference] = [0, 1].map(() =>
  Float32Array.from({ length: width * height }, () => random.uniform(0, 100)),
);
const difference = Array.from(values, (value, i) => value - reference[i]);
const onGrid = (frame) => host.arena.filled('frame', toGrid(grid, frame));
const shownDifference = () => ({ grid, values: onGrid(values), reference: onGrid(reference) });

/** Paints with a map whose red is its index. A pixel outside the frame comes back as null. */
async function painted(shown, look) {
  const { gpu, arena } = host;
  const copy = arena.storage('picture', 64 * look.camera.height);
  const paint = createPainter(gpu, {
    format: 'rgba8unorm',
    picture(pictureWidth, pictureHeight, draw) {
      const size = [pictureWidth, pictureHeight];
      const texture = gpu.device.createTexture({
        size,
        format: 'rgba8unorm',
        usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
      });
      draw(texture);
      gpu.commands().copyTextureToBuffer({ texture }, { buffer: copy, bytesPerRow: 256 }, size);
    },
  });
  paint(arena, [{ shown, look, colours: Uint8Array.from({ length: 1024 }, (_, i) => [i >> 2, 0, 0, 255][i & 3]) }]);
  const bytes = new Uint8Array((await download(gpu, copy, copy.size / 4)).buffer);
  return (x, y, channel = 0) => (bytes[256 * y + 4 * x + 3] ? bytes[256 * y + 4 * x + channel] : null);
}

test('the histogram and the mean square are those of the observed pixels', async () => {
  const expected = Array(128).fill(0);
  for (const value of difference) expected[Math.min(127, Math.max(0, Math.floor(value + 48)))]++;
  const { histogram, meanSquare } = await measure(host.gpu, shownDifference(), [-48, 80]);
  expect(histogram).toEqual(expected);
  expect(meanSquare).toBeCloseTo(difference.reduce((sum, value) => sum + value * value, 0) / difference.length, 2);
});

test('a probe is exact at pixel centres and bilinear between them', async () => {
  const at = (x, y) => difference[y * width + x];
  const points = [
    { x: 0.5, y: 0.5 },
    { x: 70.5, y: 36.5 },
    { x: 10.75, y: 21.25 },
  ];
  const between = 0.25 * (0.75 * at(10, 20) + 0.25 * at(11, 20)) + 0.75 * (0.75 * at(10, 21) + 0.25 * at(11, 21));
  expect(Array.from(await probe(host.gpu, shownDifference(), points))).toEqual(
    [at(0, 0), at(70, 36), between].map((value) => expect.closeTo(value, 4)),
  );
});

test('zoomed in, each screen pixel has the colour of the image pixel under it', async () => {
  const camera = { width: 60, height: 44, centre: { x: 66, y: 3 }, zoom: 4 };
  const colourAt = await painted(shownDifference(), { camera, range: [-50, 70], signed: true });
  for (let y = 0; y < camera.height; y++) {
    for (let x = 0; x < camera.width; x++) {
      const [column, row] = [Math.floor(66 + (x + 0.5 - 30) / 4), Math.floor(3 + (y + 0.5 - 22) / 4)];
      const share = Math.min(1, Math.max(0, (difference[row * width + column] + 50) / 120));
      expect(colourAt(x, y)).toBe(column < width && row >= 0 ? Math.round(255 * share) : null);
    }
  }
});

test.each([
  [1, false, 255],
  [-1, true, 0],
])('zoomed out, a lone spike of %i shows once wherever it lies', async (spike, signed, colour) => {
  const camera = { width: 21, height: 13, centre: { x: 35.2, y: 18.9 }, zoom: 0.27 };
  for (const pixel of [0, 70, 400, 401, 402, 403, 1310, width * height - 1]) {
    const frame = new Float32Array(width * height).fill(spike, pixel, pixel + 1);
    const colourAt = await painted({ grid, values: onGrid(frame) }, { camera, range: [-1, 1], signed });
    expect(
      Array.from({ length: 21 * 13 }, (_, i) => colourAt(i % 21, Math.floor(i / 21))).filter(
        (shown) => shown === colour,
      ),
    ).toHaveLength(1);
  }
});

test('three frames are red, green and blue, and an image zoomed out takes the mean', async () => {
  const small = { width: 2, height: 2, margin: 1, frames: 3 };
  const planes = [0, 40, 80, 120, 255, 255, 255, 255, 10, 10, 10, 30];
  const shown = { grid: small, values: host.arena.filled('colour', toGrid(small, planes)) };
  const camera = { width: 1, height: 1, centre: { x: 1, y: 1 }, zoom: 0.5 };
  const colourAt = await painted(shown, { camera, range: [0, 255], smooth: true });
  expect([0, 1, 2].map((channel) => colourAt(0, 0, channel))).toEqual([60, 255, 15]);
  expect((await probe(host.gpu, shown, [{ x: 1.5, y: 1.5 }]))[0]).toBeCloseTo(135, 4);
  const { meanSquare } = await measure(host.gpu, shown);
  expect(meanSquare).toBeCloseTo(planes.reduce((sum, value) => sum + value * value, 0) / 12, 2);
});
