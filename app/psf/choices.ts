// What the editor's controls do to the PSF in use.
import type { Psf } from '../../src/core/psf.ts';
import { airyProblem } from '../../src/core/psf-shapes.ts';
import { changeSettings, useSession } from '../shell/session.ts';
import { type OpticsDraft, usePsfEditor } from './editor-state.ts';
import { firstPsf } from './first-psf.ts';
import { psfOfSketch, type Sketch } from './sketch.ts';

export type PsfChoice = Exclude<Psf['kind'], 'measured'> | 'draw';

export function choosePsfKind(choice: PsfChoice): void {
  const { earlier, optics, sketch } = usePsfEditor.getState();
  if (choice === 'airy') changeOptics(optics);
  else if (choice === 'draw') changeSketch(sketch);
  else {
    usePsfEditor.setState({ draft: null });
    changeSettings({ psf: earlier[choice] ?? firstPsf(choice) });
  }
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
