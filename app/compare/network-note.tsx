import { lazy, type ReactNode, Suspense, useState } from 'react';
import type { LearnedMethod } from '../../src/core/model.ts';
import { METHOD_NAMES } from '../../src/core/settings.ts';
import type { NetworkStatus } from '../../src/engine/api.ts';
import { closeModel } from '../shell/open.ts';
import { kindOf, useSession } from '../shell/session.ts';
import { Icon } from '../ui/icon.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { SLOW_TUNING, stopTuning, TuneMenu } from './tuning.tsx';

const DictionaryDialog = lazy(() => import('./dictionary-dialog.tsx'));

const ORIGINS: Record<NetworkStatus['origin'], string> = {
  training: 'Training',
  failed: 'Training failed',
  'trained here': 'Trained here',
  cache: 'Cached model',
  bundled: 'Bundled model',
  file: 'Model',
  'any PSF': 'Any-PSF model',
};

/** Where a panel's network came from, and how far it is trained. */
export function NetworkNote({ method, network }: { method: LearnedMethod; network: NetworkStatus }): ReactNode {
  const { origin, training, fileName, mismatch } = network;
  const { steps, plannedSteps } = training;
  const isImage = useSession(kindOf) === 'image';
  const software = useSession((state) => state.adapter?.software);
  return (
    <>
      <div className="chip row">
        <span className="clipped" title={fileName}>
          {ORIGINS[origin]} {fileName}
          {origin !== 'any PSF' && steps < plannedSteps && ` ${steps} / ${plannedSteps}`}
        </span>
        {origin === 'training' && (
          <progress
            aria-label={`${METHOD_NAMES[method]} training`}
            style={{ color: `var(--${method})` }}
            value={steps}
            max={plannedSteps}
          />
        )}
        {origin === 'file' && (
          <IconButton icon="close" label={`Stop using ${fileName}`} onPress={() => closeModel(method)} />
        )}
        {isImage && origin === 'training' && (
          <IconButton icon="stop" label={`Stop tuning ${METHOD_NAMES[method]}`} onPress={() => stopTuning(method)} />
        )}
        {isImage && origin !== 'training' && origin !== 'file' && (
          <TuneMenu method={method} label={origin === 'any PSF' ? 'Tune on this PSF' : 'Tune further'} />
        )}
        {isImage && method === 'drnn' && <DictionaryButton />}
      </div>
      {isImage && origin === 'training' && software && <p className="chip warning">{SLOW_TUNING}</p>}
      {mismatch && (
        <p className="chip warning">
          <Icon name="warning" />
          {mismatch}
        </p>
      )}
    </>
  );
}

function DictionaryButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <IconButton icon="atoms" label="What DRNN has learnt" aria-haspopup="dialog" onPress={() => setOpen(true)} />
      <Suspense>{isOpen && <DictionaryDialog onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
