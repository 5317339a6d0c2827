import type { Camera, PanelId } from '../../src/core/view.ts';
import type { Rendered } from '../../src/engine/api.ts';
import type { Picture } from '../viewer/picture.ts';

/** Bitmaps hold GPU memory until they are closed, so they have this one owner, outside the store. */
const pictures = new Map<PanelId, Picture>();

export function keepPictures({ panels }: Rendered, camera: Camera): void {
  for (const { bitmap } of pictures.values()) bitmap.close();
  pictures.clear();
  for (const { id, picture } of panels) if (picture) pictures.set(id, { bitmap: picture, camera });
}

export function discardPictures({ panels }: Rendered): void {
  for (const { picture } of panels) picture?.close();
}

export function pictureOf(id: PanelId): Picture | undefined {
  return pictures.get(id);
}
