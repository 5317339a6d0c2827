import { InputError } from '../../src/core/errors.ts';
import type { Camera } from '../../src/core/view.ts';
import { useSession } from '../shell/session.ts';
import { themeValue } from '../ui/theme.ts';
import { visibleRegion } from '../viewer/camera.ts';
import { drawPicture } from '../viewer/picture.ts';
import { cameraOf, useView } from '../viewer/view.ts';
import { drawPanels } from './follow-engine.ts';
import { pixelSizeOf, useLocalize } from './localize-state.ts';
import { figurePanels, NAMES } from './panels.ts';

const SIDE = 1200;
/** The scale bar and the names have the size that they would on a panel a third as wide. */
const UNIT = 3;
const [GAP, TITLE] = [4 * UNIT, 24 * UNIT];

/** Draws what is in view again, at a size fit for print whatever the size of the window. */
export async function sideBySide(): Promise<Blob> {
  const session = useSession.getState();
  const onScreen = cameraOf(useView.getState(), session.stack);
  if (!onScreen || !session.stack) throw new InputError('There is nothing in view.');
  const stack = { ...session.stack, pixelSizeNm: pixelSizeOf(session) };
  const [from, to] = visibleRegion(onScreen, stack);
  const zoom = SIDE / Math.max(to.x - from.x, to.y - from.y);
  const [width, height] = [to.x - from.x, to.y - from.y].map((length) => Math.ceil(length * zoom - 1e-6));
  const camera: Camera = { width, height, zoom, centre: { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 } };

  const panels = figurePanels(session.settings.localize.method, useLocalize.getState().baseline);
  let drawn = await drawPanels(panels, camera);
  while (drawn.some(({ pending }) => pending)) {
    for (const { picture } of drawn) picture?.close();
    drawn = await drawPanels(panels, camera);
  }
  const shown = drawn.flatMap(({ id, picture }) => (picture ? { id, bitmap: picture } : []));
  const canvas = new OffscreenCanvas(shown.length * (width + GAP) - GAP, TITLE + height);
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.fillStyle = '#fff';
  context.fillRect(0, 0, canvas.width, canvas.height);
  for (const [i, { id, bitmap }] of shown.entries()) {
    context.setTransform(1, 0, 0, 1, i * (width + GAP), TITLE);
    drawPicture(context, { bitmap, camera }, camera, stack, UNIT);
    bitmap.close();
    Object.assign(context, { fillStyle: '#000', font: `600 ${14 * UNIT}px ${themeValue('font')}` });
    context.fillText(NAMES[id], 2 * UNIT, -7 * UNIT);
  }
  return canvas.convertToBlob();
}
