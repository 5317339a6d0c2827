import { create } from 'zustand';
import type { Psf } from '../../src/core/psf.ts';
import { airyProblem, type Optics } from '../../src/core/psf-shapes.ts';
import { clamp, significant } from '../../src/core/statistics.ts';
import { changeSettings, needsPsf, useSession } from '../shell/session.ts';
import { BLANK_SKETCH, psfOfSketch, type Sketch } from './sketch.ts';

export type PsfChoice = Exclude<Psf['kind'], 'measured'> | 'draw';

/** The pixel size is null until the file or the user gives it. */
type OpticsDraft = Omit<Optics, 'pixelSizeNm'> & { pixelSizeNm: number | null };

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
  sketch: BLANK_SKETCH,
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

export function choosePsfKind(choice: PsfChoice): void {
  const { earlier, optics, sketch } = usePsfEditor.getState();
  if (choice === 'airy') changeOptics(optics);
  else if (choice === 'draw') changeSketch(sketch);
  else {
    usePsfEditor.setState({ draft: null });
    changeSettings({ psf: earlier[choice] ?? firstOf(choice) });
  }
}

/** Plain to see, but never large for the picture. */
function firstOf(kind: Exclude<PsfChoice, 'airy' | 'draw'>): Psf {
  const { width, height } = useSession.getState().stack ?? { width: 0, height: 0 };
  const size = clamp(Math.min(width, height) >> 3, 7, 19) | 1;
  const psfs: Record<typeof kind, Psf> = {
    gaussian: { kind: 'gaussian', sigma: 1.5 },
    defocus: { kind: 'defocus', diameter: (size + 1) / 2 },
    motion: { kind: 'motion', length: size - 2, angle: 0 },
    shake: { kind: 'shake', size, seed: 1 },
  };
  return psfs[kind];
}

export function changeOptics(optics: OpticsDraft): void {
  const { pixelSizeNm } = optics;
  usePsfEditor.setState({ optics });
  const psf = pixelSizeNm === null ? null : ({ ...optics, kind: 'airy', pixelSizeNm } as const);
  applyDraft('airy', psf && !airyProblem(psf) ? psf : null);
}

export function changeSketch(sketch: Sketch): void {
  usePsfEditor.setState({ sketch });
  applyDraft('draw', psfOfSketch(sketch));
}

/** While a draft makes no PSF, the one in use stays. */
function applyDraft(choice: 'airy' | 'draw', psf: Psf | null): void {
  if (psf) changeSettings({ psf });
  usePsfEditor.setState({ draft: { choice, over: useSession.getState().settings.psf, unfinished: !psf } });
}
