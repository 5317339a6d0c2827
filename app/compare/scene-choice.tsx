import type { ReactNode } from 'react';
import type { SceneKind } from '../../src/core/scene.ts';
import { changeScene, kindOf, useSession } from '../shell/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { useEstimates } from './estimated.ts';

const KINDS: { id: SceneKind; label: string }[] = [
  { id: 'spikes', label: 'Spikes' },
  { id: 'image', label: 'Image' },
];

export function SceneChoice(): ReactNode {
  const kind = useSession(kindOf);
  const { origin, onAutomatic } = useEstimates().about('scene');
  return (
    <div className="row scene-choice">
      <Segmented label="Kind of scene" options={KINDS} value={kind} onChange={(id) => id !== kind && changeScene(id)} />
      <span className="grow note">{origin}</span>
      {onAutomatic && (
        <IconButton icon="reset" label="Make the kind of scene automatic" onPress={() => changeScene(null)} />
      )}
    </div>
  );
}
