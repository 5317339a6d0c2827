import type { PanelId } from '../../src/core/view.ts';
import type { Rendered } from '../../src/engine/api.ts';
import type { Picture } from '../viewer/picture.ts';
import type { Question } from './compare-state.ts';

/** Bitmaps hold GPU memory until they are closed, so they have this one owner, outside the store. */
const pictures = new Map<PanelId, Picture>();
let picturesOpening = 0;

/** A panel whose result is still on the way keeps its last picture of this stack, to be shown as out of date. */
export function keepPictures({ panels }: Rendered, { camera, opening }: Question): void {
  const awaited = panels.filter(({ picture, problem }) => !picture && !problem && opening === picturesOpening);
  picturesOpening = opening;
  for (const [id, { bitmap }] of pictures) {
    if (awaited.some((panel) => panel.id === id)) continue;
    bitmap.close();
    pictures.delete(id);
  }
  for (const { id, picture } of panels) if (picture) pictures.set(id, { bitmap: picture, camera });
}

export function discardPictures({ panels }: Rendered): void {
  for (const { picture } of panels) picture?.close();
}

export function pictureOf(id: PanelId): Picture | undefined {
  return pictures.get(id);
}
