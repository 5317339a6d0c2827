import type { Surface } from '../display/painter.ts';

/**
 * Pictures leave the worker as bitmaps, which stay on the GPU. They reach the page in one message with their
 * numbers, so the two can never be out of step.
 */
export function canvasSurface(device: GPUDevice, format: GPUTextureFormat): Surface<ImageBitmap> {
  const canvas = new OffscreenCanvas(1, 1);
  const context = canvas.getContext('webgpu') as GPUCanvasContext;
  context.configure({ device, format, alphaMode: 'premultiplied' });
  return {
    format,
    picture(width, height, draw) {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      draw(context.getCurrentTexture());
      return canvas.transferToImageBitmap();
    },
  };
}
