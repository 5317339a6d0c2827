import { channelsOf, type Raster, type Tint } from '../../src/core/raster.ts';
import { clamp, quantiles, significant } from '../../src/core/statistics.ts';

/** `colours` has 256 RGBA entries. Without it, a raster's three planes are red, green and blue; with it they are averaged. */
export function painted(raster: Raster, { range: [low, high], gamma }: Tint, colours?: Uint8Array): ImageData {
  const { width, height, values } = raster;
  const [pixels, channels] = [width * height, channelsOf(raster)];
  const image = new ImageData(width, height);
  const level = (value: number): number => {
    const share = clamp((value - low) / (high - low) || 0, 0, 1);
    return Math.round(255 * (gamma === 1 ? share : share ** gamma));
  };
  for (let i = 0; i < pixels; i++) {
    let total = 0;
    for (let channel = 0; channel < channels; channel++) total += values[channel * pixels + i];
    const entry = 4 * level(total / channels);
    for (let c = 0; c < 3; c++)
      image.data[4 * i + c] = colours ? colours[entry + c] : level(values[(c % channels) * pixels + i]);
    image.data[4 * i + 3] = 255;
  }
  return image;
}

/** Each pixel is the greatest of a cell, so that a source of one pixel survives. */
export function pooled(plane: Raster, cell: number): Raster {
  if (cell <= 1) return plane;
  const [width, height] = [Math.ceil(plane.width / cell), Math.ceil(plane.height / cell)];
  const values = new Float32Array(width * height).fill(Number.NEGATIVE_INFINITY);
  for (let i = 0; i < plane.width * plane.height; i++) {
    const to = Math.floor(i / plane.width / cell) * width + Math.floor((i % plane.width) / cell);
    values[to] = Math.max(values[to], plane.values[i]);
  }
  return { width, height, values };
}

/** Zero in the middle, and all but the most extreme values within the range. */
export function signedTint(values: Float32Array, share = 0.999): Tint {
  const [usual, most] = quantiles(values.map(Math.abs), [share, 1]);
  const reach = significant(usual || most || 1, 2);
  return { range: [-reach, reach], gamma: 1 };
}

/** For those who cannot see the picture. */
export function summaryOf({ width, height, values }: Raster): string {
  let [least, most] = [0, 0];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < values[least]) least = i;
    if (values[i] > values[most]) most = i;
  }
  const place = `column ${most % width}, row ${Math.floor(most / width) % height}`;
  return `${width} by ${height} values from ${significant(values[least])} to ${significant(values[most])}, the greatest in ${place}.`;
}
