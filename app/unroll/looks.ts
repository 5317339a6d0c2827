import { useSyncExternalStore } from 'react';
import { channelsOf, type Raster, type Tint } from '../../src/core/raster.ts';
import type { SceneKind } from '../../src/core/scene.ts';
import type { Posed } from '../../src/engine/unroll/api.ts';
import { useCompare } from '../compare/compare-state.ts';
import { COLOUR_MAPS, type ColourMap, SIGNED_MAP } from '../viewer/colour-maps.ts';
import { useShow } from './actions.ts';
import type { Look } from './plane-view.tsx';
import { useUnroll } from './unroll-state.ts';

/** The one that Compare uses for this kind of scene. */
export function useColourMap(kind: SceneKind): ColourMap {
  return COLOUR_MAPS[useCompare((state) => state.colourMaps[kind])];
}

export function lookOf(kind: SceneKind, raster: Raster, tint: Tint, { table }: ColourMap): Look {
  return { tint, colours: channelsOf(raster) > 1 ? undefined : table, sparse: kind === 'spikes' };
}

export function signedLook(tint: Tint): Look {
  return { tint, colours: SIGNED_MAP.table };
}

/** Every layer of every method is drawn with `estimate`. */
export function useLooks({ calibration: { kind }, observed, tints }: Posed): Record<'observed' | 'estimate', Look> {
  const map = useColourMap(kind);
  const lifted = useUnroll((state) => state.lifted) && kind === 'spikes';
  return {
    observed: lookOf(kind, observed, tints.observed, map),
    estimate: lookOf(kind, observed, lifted ? { ...tints.estimate, gamma: 0.5 } : tints.estimate, map),
  };
}

function onResize(listener: () => void): () => void {
  window.addEventListener('resize', listener);
  return () => window.removeEventListener('resize', listener);
}

/** The workspace's type in CSS pixels, which plots need as a number. */
export function useTypeSize(): { text: number; plots: number } {
  const presenting = useShow((state) => state.presenting);
  const room = useSyncExternalStore(onResize, () => Math.min(innerWidth / 1280, innerHeight / 720));
  const text = Math.round(presenting ? 16.5 * Math.max(room, 0.8) : 13 * Math.max(room, 1) ** 0.4);
  return { text, plots: Math.round(0.85 * text) };
}
