import { InputError } from '../../src/core/errors.ts';
import type { StackInfo } from '../../src/core/stack.ts';
import { type Camera, isSigned, type PanelId } from '../../src/core/view.ts';
import { download, outputName } from '../shell/download.ts';
import { reporting } from '../shell/messages.ts';
import { useSession } from '../shell/session.ts';
import { visibleRegion } from '../viewer/camera.ts';
import { drawPicture } from '../viewer/picture.ts';
import { discardPictures } from './pictures.ts';
import { ask, currentQuestion } from './question.ts';

const LEAST_SIDE = 1024;
const MOST_SIDE = 4096;
/** The scale bar has the size that it would have on a panel this wide. */
const NOMINAL_SIDE = 400;

/** Draws what is in view again, at a size fit for print whatever the size of the window. */
export function savePanel(id: PanelId): Promise<void> {
  return reporting(async () => {
    const question = currentQuestion();
    const { stack } = useSession.getState();
    if (!question || !stack) return;
    const camera = printCamera(question.camera, stack);
    const rendered = await ask({ ...question, camera });
    try {
      const panel = rendered.panels.find((other) => other.id === id);
      if (!panel?.picture)
        throw new InputError(panel?.problem ?? 'This view has not been restored yet. Try again when it has.');
      const canvas = new OffscreenCanvas(camera.width, camera.height);
      const unit = Math.round(Math.max(camera.width, camera.height) / NOMINAL_SIDE);
      drawPicture(
        canvas.getContext('2d') as OffscreenCanvasRenderingContext2D,
        { bitmap: panel.picture, camera },
        camera,
        stack,
        unit,
      );
      const view = isSigned(panel.scale) ? `-${panel.scale}` : '';
      download(await canvas.convertToBlob(), outputName(`${id}${view}-frame${rendered.frame + 1}.png`));
    } finally {
      discardPictures(rendered);
    }
  });
}

/** Covers the pixels in view, each enlarged by a whole number where there is room. */
function printCamera(camera: Camera, stack: StackInfo): Camera {
  const [from, to] = visibleRegion(camera, stack);
  // Rounding must not add a row that is out of view.
  const [left, top] = [from.x, from.y].map((edge) => Math.floor(edge + 1e-6));
  const [columns, rows] = [to.x - left, to.y - top].map((length) => Math.ceil(length - 1e-6));
  const side = Math.max(columns, rows);
  const zoom = Math.min(Math.ceil(LEAST_SIDE / side), MOST_SIDE / side);
  return {
    width: Math.ceil(columns * zoom),
    height: Math.ceil(rows * zoom),
    zoom,
    centre: { x: left + columns / 2, y: top + rows / 2 },
  };
}
