import type { StackInfo } from '../../src/core/stack.ts';
import type { Camera } from '../../src/core/view.ts';
import { toImage, toScreen } from './camera.ts';
import { type Context, drawScaleBar } from './scale-bar.ts';

/** A bitmap from the engine, with the camera that it was drawn for. */
export interface Picture {
  bitmap: ImageBitmap;
  camera: Camera;
}

/** A picture for an earlier camera is moved into place, so that panning never waits for the engine. */
export function drawPicture(context: Context, picture: Picture, camera: Camera, stack: StackInfo, unit: number): void {
  const { x, y } = toScreen(camera, toImage(picture.camera, { x: 0, y: 0 }));
  const scale = camera.zoom / picture.camera.zoom;
  context.imageSmoothingEnabled = false;
  context.drawImage(picture.bitmap, x, y, picture.bitmap.width * scale, picture.bitmap.height * scale);
  drawScaleBar(context, camera, stack, unit);
}
