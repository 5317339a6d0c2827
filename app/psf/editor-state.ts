import { create } from 'zustand';
import type { Psf } from '../../src/core/psf.ts';
import type { Optics } from '../../src/core/psf-shapes.ts';
import { significant } from '../../src/core/statistics.ts';
import { needsPsf, useSession } from '../shell/session.ts';
import type { Sketch } from './sketch.ts';

/** The pixel size is null until the file or the user gives it. */
export type OpticsDraft = Omit<Optics, 'pixelSizeNm'> & { pixelSizeNm: number | null };

interface Editor {
  isOpen: boolean;
  /** The user has just opened or closed the editor, and the button that they pressed is gone. */
  takesFocus: boolean;
  /** A choice that is more than the PSF in use shows: a drawing, or an Airy pattern that still lacks a number. */
  draft: { choice: 'airy' | 'draw'; over: Psf | null; unfinished: boolean } | null;
  /** The last of each kind, to come back to. */
  earlier: Partial<Record<Psf['kind'], Psf>>;
  optics: OpticsDraft;
  sketch: Sketch;
  /** What was done to the file that this PSF came from. */
  loaded: { psf: Psf; notices: string[] } | null;
}

const FRESH = { isOpen: false, takesFocus: false, draft: null, earlier: {}, loaded: null };

export const usePsfEditor = create<Editor>(() => ({
  ...FRESH,
  optics: { numericalAperture: 1.4, wavelengthNm: 520, pixelSizeNm: null },
  sketch: { size: 21, strokes: [] },
}));

useSession.subscribe((now, before) => {
  const opened = now.opening !== before.opening;
  const { psf } = now.settings;
  if (opened) {
    const pixelSizeNm = now.stack?.pixelSizeNm ? significant(now.stack.pixelSizeNm, 5) : null;
    usePsfEditor.setState(({ optics }) => ({ ...FRESH, optics: { ...optics, pixelSizeNm } }));
  }
  if (psf && psf !== before.settings.psf) {
    usePsfEditor.setState(({ earlier, optics }) => ({
      earlier: { ...earlier, [psf.kind]: psf },
      optics: psf.kind === 'airy' ? psf : optics,
    }));
  }
  if (needsPsf(now) && (opened || !needsPsf(before))) usePsfEditor.setState({ isOpen: true, takesFocus: false });
  // The question has gone unanswered, because the scene is spikes after all.
  else if (!psf && !needsPsf(now) && needsPsf(before)) usePsfEditor.setState({ isOpen: false, takesFocus: false });
});

export function openPsfEditor(): void {
  usePsfEditor.setState({ isOpen: true, takesFocus: true });
}

export function closePsfEditor(): void {
  usePsfEditor.setState({ isOpen: false, takesFocus: true });
}
