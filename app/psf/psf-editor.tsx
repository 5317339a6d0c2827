import { type ReactNode, useEffect, useRef } from 'react';
import { Button } from 'react-aria-components';
import { describePsf, kernelOf, type Psf } from '../../src/core/psf.ts';
import { describeShift } from '../../src/core/psf-import.ts';
import { centred, type Flip, flipped, SIGNS } from '../../src/core/psf-moves.ts';
import { callEngine } from '../shell/engine-client.ts';
import { reporting } from '../shell/messages.ts';
import { loading } from '../shell/open.ts';
import { changeSettings, kindOf, useSession } from '../shell/session.ts';
import { FileButton } from '../ui/file-button.tsx';
import { Icon, type IconName } from '../ui/icon.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { changeSketch, choosePsfKind, type PsfChoice } from './choices.ts';
import { closePsfEditor, usePsfEditor } from './editor-state.ts';
import { KernelPicture } from './kernel-picture.tsx';
import { AiryControls, KindControls, SketchControls } from './kind-controls.tsx';
import { SketchPad } from './sketch-pad.tsx';

const CHOICES = (
  [
    ['gaussian', 'Gaussian', 'profile'],
    ['airy', 'Airy', 'airy'],
    ['defocus', 'Defocus', 'defocus'],
    ['motion', 'Motion', 'motion'],
    ['shake', 'Shake', 'shake'],
    ['draw', 'Draw', 'draw'],
  ] satisfies [PsfChoice, string, IconName][]
).map(([id, label, icon]) => ({ id, label, mark: <Icon name={icon} /> }));

const FLIPS: [Flip, string, IconName][] = [
  ['both', 'Flip by 180°', 'turn'],
  ['horizontal', 'Mirror left and right', 'mirror'],
  ['vertical', 'Mirror top and bottom', 'upend'],
];

/** Loaded on demand. Every change goes straight to the settings, so the panels are its preview. */
export default function PsfEditor(): ReactNode {
  const given = useSession((state) => state.settings.psf);
  const isImage = useSession(kindOf) === 'image';
  const estimate = useSession((state) => (isImage || given ? null : state.calibration?.scene.psf));
  const { draft, loaded, sketch } = usePsfEditor();
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    if (usePsfEditor.getState().takesFocus) section.current?.focus();
  }, []);

  const psf = given ?? estimate ?? null;
  // A PSF from elsewhere, such as a file of settings, ends a draft.
  const drafted = draft?.over === given ? draft.choice : undefined;
  const choice = drafted ?? (psf?.kind === 'measured' ? undefined : psf?.kind);
  const shown = drafted && draft?.unfinished ? null : psf;

  return (
    <section ref={section} className="psf-editor" aria-label="PSF" tabIndex={-1}>
      <div className="row">
        <h2 className="grow heading">Point spread function</h2>
        {!isImage && given && (
          <IconButton icon="reset" label="Make the PSF automatic" onPress={() => changeSettings({ psf: null })} />
        )}
        <Button className={psf ? 'button small primary' : 'button small'} onPress={closePsfEditor}>
          {psf ? 'Done' : 'Later'}
        </Button>
      </div>
      {!psf && !choice && (
        <p>
          <strong>How was this picture blurred?</strong> Choose the nearest kind, then adjust it until the panels look
          sharp.
        </p>
      )}
      <Segmented
        label="Kind of PSF"
        className="segmented psf-kinds"
        options={CHOICES}
        value={choice}
        onChange={choosePsfKind}
      />
      <div className="psf-preview">
        {choice === 'draw' ? (
          <SketchPad sketch={sketch} onChange={(change) => changeSketch(change(usePsfEditor.getState().sketch))} />
        ) : shown ? (
          <KernelPicture weights={kernelOf(shown)} origin={{ x: 0, y: 0 }} />
        ) : (
          <p className="kernel-picture blank note">What one point of light becomes</p>
        )}
        <div className="psf-facts">
          <div className="grow note">
            {shown ? <Facts psf={shown} estimated={!given} /> : psf && `Still in use: ${describePsf(psf)}.`}
          </div>
          <Moves psf={shown} isDrawn={choice === 'draw'} />
          <FileButton className="button small" onFiles={loadPsf}>
            <Icon name="open" />
            Load PSF
          </FileButton>
        </div>
      </div>
      {drafted === 'draw' ? (
        <SketchControls />
      ) : choice === 'airy' ? (
        <AiryControls />
      ) : (
        psf && <KindControls psf={psf} />
      )}
      <div className="note psf-notices" role="status">
        {shown && noticesOf(shown, loaded).map((notice) => <p key={notice}>{notice}</p>)}
      </div>
    </section>
  );
}

function Facts({ psf, estimated }: { psf: Psf; estimated: boolean }): ReactNode {
  const { width, height } = kernelOf(psf);
  return (
    <>
      <strong>
        {width} × {height} px
      </strong>
      {estimated && <p>estimated</p>}
      <p>normalised to sum 1</p>
      <p>
        <span className="origin-mark">+</span> marks the origin
      </p>
    </>
  );
}

function Moves({ psf, isDrawn }: { psf: Psf | null; isDrawn: boolean }): ReactNode {
  const move = (change: (from: Psf) => Psf): Promise<void> =>
    reporting(async () => {
      const moved = psf && change(psf);
      if (moved !== psf) changeSettings({ psf: moved });
    });
  return (
    <div className="psf-moves">
      {FLIPS.map(([flip, label, icon]) => (
        <IconButton
          key={flip}
          icon={icon}
          label={label}
          isDisabled={!psf}
          onPress={() => (isDrawn ? flipSketch(flip) : move((from) => flipped(from, flip)))}
        />
      ))}
      <IconButton icon="centre" label="Centre on the origin" isDisabled={!psf} onPress={() => move(centred)} />
    </div>
  );
}

function flipSketch(flip: Flip): void {
  const { size, strokes } = usePsfEditor.getState().sketch;
  const sign = SIGNS[flip];
  changeSketch({
    size,
    strokes: strokes.map((stroke) => stroke.map(({ x, y }) => ({ x: sign.x * x, y: sign.y * y }))),
  });
}

function noticesOf(psf: Psf, loaded: { psf: Psf; notices: string[] } | null): string[] {
  if (loaded?.psf === psf) return loaded.notices;
  const shift = describeShift(psf);
  return shift ? [`The PSF: ${shift}.`] : [];
}

function loadPsf([file]: File[]): Promise<void> {
  return loading([file], async () => {
    const loaded = await callEngine((engine) => engine.readPsf(file));
    usePsfEditor.setState({ loaded });
    changeSettings({ psf: loaded.psf });
  });
}
