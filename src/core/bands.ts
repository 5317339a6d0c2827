import type { SceneKind } from './scene.ts';

/** Activations in a layer: one for the pixels of spikes, and one for each group of like wavelet bands in an image. */
export const BAND_GROUPS: Record<SceneKind, number> = { spikes: 1, image: 4 };
