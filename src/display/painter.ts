import drawSource from '../../shaders/display/draw.wgsl?raw';
import type { Camera, Range } from '../core/view.ts';
import type { Arena } from '../gpu/arena.ts';
import type { Gpu } from '../gpu/gpu.ts';
import { type Look, SHOWN_SOURCES, type Shown, shownBindings } from './shown.ts';

/** Where pictures come from; the host supplies it. `draw` renders into the texture and submits. */
export interface Surface<Picture> {
  format: GPUTextureFormat;
  picture(width: number, height: number, draw: (texture: GPUTexture) => void): Picture;
}

export interface Coat {
  shown: Shown;
  look: Look & { camera: Camera; range: Range };
  colours: Uint8Array;
}

/** Later coats cover earlier ones. */
export type Painter<Picture> = (arena: Arena, coats: Coat[]) => Picture;

export function createPainter<Picture>(gpu: Gpu, surface: Surface<Picture>): Painter<Picture> {
  const label = 'draw panel';
  const module = gpu.device.createShaderModule({ label, code: [...SHOWN_SOURCES, drawSource].join('\n') });
  const pipeline = gpu.device.createRenderPipeline({
    label,
    layout: 'auto',
    vertex: { module },
    fragment: { module, targets: [{ format: surface.format }] },
  });

  return (arena, coats) => {
    const bindGroups = coats.map(({ shown, look, colours }) => {
      const table = arena.filled('colours', new Uint32Array(new Uint8Array(colours).buffer));
      const buffers = [...Object.values(shownBindings(arena, shown, look)), table];
      const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
      return gpu.device.createBindGroup({ label, layout: pipeline.getBindGroupLayout(0), entries });
    });
    const { width, height } = coats[0].look.camera;
    return surface.picture(width, height, (texture) => {
      const pass = gpu.commands().beginRenderPass({
        label,
        colorAttachments: [{ view: texture.createView(), loadOp: 'clear', storeOp: 'store' }],
      });
      pass.setPipeline(pipeline);
      for (const bindGroup of bindGroups) {
        pass.setBindGroup(0, bindGroup);
        pass.draw(3);
      }
      pass.end();
      gpu.submit();
    });
  };
}
