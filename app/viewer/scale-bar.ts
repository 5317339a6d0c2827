import { formatLength, roundedDown } from '../../src/core/lengths.ts';
import type { StackInfo } from '../../src/core/stack.ts';
import type { Camera } from '../../src/core/view.ts';
import { themeValue } from '../ui/theme.ts';
import { toScreen, visibleRegion } from './camera.ts';

export type Context = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** Draws in the lower left corner of the visible frame. `unit` is the size of a CSS pixel, for text and margins. */
export function drawScaleBar(context: Context, camera: Camera, stack: StackInfo, unit: number): void {
  const [from, to] = visibleRegion(camera, stack).map((corner) => toScreen(camera, corner));
  const perDevicePixel = (stack.pixelSizeNm ?? 1) / camera.zoom;
  const length = roundedDown(Math.max(40 * unit, Math.min(110 * unit, (to.x - from.x) / 4)) * perDevicePixel);
  const label = stack.pixelSizeNm === null ? `${length} px` : formatLength(length);
  const bar = Math.round(length / perDevicePixel);

  context.font = `${11 * unit}px ${themeValue('font')}`;
  const [left, bottom] = [Math.round(from.x + 10 * unit), Math.round(to.y - 10 * unit)];
  const width = Math.max(bar, context.measureText(label).width);
  // A backing keeps it legible on any colour map.
  context.fillStyle = '#0009';
  context.fillRect(left - 4 * unit, bottom - 19 * unit, width + 8 * unit, 23 * unit);
  context.fillStyle = '#fff';
  context.fillRect(left, bottom - 3 * unit, bar, 3 * unit);
  context.fillText(label, left, bottom - 7 * unit);
}
