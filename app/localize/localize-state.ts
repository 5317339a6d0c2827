// How the user is looking at the results. What decides the results is in the session's `settings.localize`.
import { create } from 'zustand';
import type { LocalizeSettings } from '../../src/core/localize-settings.ts';
import type { Band } from '../../src/engine/localize/api.ts';
import { changeSettings, useSession } from '../shell/session.ts';

export const TABS = ['filters', 'profile', 'drift', 'resolution', 'counts', 'subpixel', 'table', 'scores'] as const;
export type Tab = (typeof TABS)[number];

export interface LocalizeView {
  /** The tables beside the widefield picture, or one frame with its fit. */
  view: 'figure' | 'frame';
  /** Whether Gaussian fitting is run too, and shown beside the chosen method. */
  baseline: boolean;
  /** The place of the one panel that fills the stage, if one does. */
  enlarged: number | null;
  tab: Tab;
  drawerOpen: boolean;
  line: Band | null;
  /** The next drag in a panel draws the region. */
  drawingRegion: boolean;
  /** An index into `COLOUR_MAPS`. */
  colourMap: number;
  brightness: number;
}

export const DEFAULT_LOCALIZE_VIEW: LocalizeView = {
  view: 'figure',
  baseline: true,
  enlarged: null,
  tab: 'filters',
  drawerOpen: true,
  line: null,
  drawingRegion: false,
  colourMap: 0,
  brightness: 1,
};

export const useLocalize = create<LocalizeView>(() => DEFAULT_LOCALIZE_VIEW);

useSession.subscribe((now, before) => {
  if (now.inputs.stack !== before.inputs.stack)
    useLocalize.setState({ line: null, drawingRegion: false, brightness: 1 });
});

type Session = ReturnType<typeof useSession.getState>;

export function choicesOf({ settings }: Session): LocalizeSettings {
  return settings.localize;
}

export function changeChoices(change: Partial<LocalizeSettings>): void {
  changeSettings({ localize: { ...choicesOf(useSession.getState()), ...change } });
}

/** The user's or the file's, and never a guess. */
export function pixelSizeOf({ settings, stack }: Session): number | null {
  return settings.localize.pixelSizeNm ?? stack?.pixelSizeNm ?? null;
}

/** A lone picture is most likely not of molecules, so nothing is done with it until the user says that it is. */
export function isMovie({ settings, stack }: Session): boolean {
  return stack !== null && (stack.frames > 1 || settings.scene === 'spikes') && !settings.degrade;
}
