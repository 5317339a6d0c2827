import type { ReactNode } from 'react';
import type { LearnedMethod } from '../../src/core/model.ts';
import { METHOD_NAMES } from '../../src/core/settings.ts';
import type { NetworkStatus } from '../../src/engine/api.ts';
import { closeModel } from '../shell/open.ts';
import { Icon } from '../ui/icon.tsx';
import { IconButton } from '../ui/icon-button.tsx';

const ORIGINS: Record<NetworkStatus['origin'], string> = {
  training: 'Training',
  failed: 'Training failed',
  'trained here': 'Trained here',
  cache: 'Cached model',
  bundled: 'Bundled model',
  file: 'Model',
};

/** Where a panel's network came from, and how far it is trained. */
export function NetworkNote({ method, network }: { method: LearnedMethod; network: NetworkStatus }): ReactNode {
  const { origin, training, fileName, mismatch } = network;
  const { steps, plannedSteps } = training;
  return (
    <>
      <div className="chip row">
        <span className="clipped" title={fileName}>
          {ORIGINS[origin]} {fileName}
          {steps < plannedSteps && ` ${steps} / ${plannedSteps}`}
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
      </div>
      {mismatch && (
        <p className="chip warning">
          <Icon name="warning" />
          {mismatch}
        </p>
      )}
    </>
  );
}
