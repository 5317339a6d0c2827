import type { ReactNode } from 'react';
import { LEARNED_METHODS, MAX_LEARNED_LAYERS } from '../../src/core/model.ts';
import type { SceneKind } from '../../src/core/scene.ts';
import { METHOD_NAMES } from '../../src/core/settings.ts';
import { feasible, MAX_STEPS, type TrainingData, trainingDataFor } from '../../src/core/training-choices.ts';
import type { Prospect } from '../../src/engine/train/api.ts';
import { openTruth } from '../shell/open.ts';
import { changeSettings, useSession } from '../shell/session.ts';
import { FileButton } from '../ui/file-button.tsx';
import { counted } from '../ui/format.ts';
import { Segmented } from '../ui/segmented.tsx';
import { Setting } from '../ui/setting.tsx';
import { isUnderWay, useRun } from './run.ts';
import { useTrain } from './train-state.ts';

const DATA_NAMES: Record<TrainingData, string> = {
  simulated: 'Simulation',
  pairs: 'Pairs',
  movie: 'This movie',
  pictures: 'My pictures',
};

function explained(data: TrainingData, scene: SceneKind): string {
  return {
    simulated:
      scene === 'image'
        ? 'The bundled photographs, given this PSF and noise.'
        : 'Frames with this stack’s PSF, noise and sources.',
    pairs: `This stack and its truth. The ${scene === 'image' ? 'bottom quarter' : 'last fifth'} is held out.`,
    movie: 'A few of its frames, with their localizations as targets.',
    pictures: 'Sharp ones of your subject, given this PSF and noise.',
  }[data];
}

export function ChoicesSection({ prospect }: { prospect: Prospect }): ReactNode {
  const { calibration, truthName, usual } = prospect;
  const { kind } = calibration;
  const { method, data, steps, rate } = feasible(useTrain(), kind);
  const { layers, seed } = useSession((state) => state.settings);
  const locked = useRun(({ status }) => isUnderWay(status));
  const pictures = useRun((state) => state.pictures);
  const automatic = (name: 'steps' | 'rate', value: number | null) => ({
    value: value ?? usual[method][name],
    origin: value ? 'Yours' : usual[method][name] ? 'The usual' : 'Chosen from the pictures and the GPU',
    onChange: (given: number) => useTrain.setState({ [name]: given }),
    onAutomatic: value ? () => useTrain.setState({ [name]: null }) : undefined,
  });
  return (
    <section className="choices" aria-label="Choices">
      <fieldset disabled={locked}>
        <div className="row">
          <span className="grow">Network</span>
          <Segmented
            label="Network"
            options={LEARNED_METHODS.map((id) => ({ id, label: METHOD_NAMES[id] }))}
            value={method}
            onChange={(method) => useTrain.setState({ method, steps: null, rate: null })}
          />
        </div>
        <div className="row">
          <span className="grow">Data</span>
          <Segmented
            label="Data"
            options={trainingDataFor(kind, method).map((id) => ({ id, label: DATA_NAMES[id] }))}
            value={data}
            onChange={(data) => useTrain.setState({ data })}
          />
        </div>
        <p className="note">{explained(data, kind)}</p>
        {data === 'pairs' && (
          <div className="row">
            <span className="grow clipped">{truthName ? `Truth: ${truthName}` : 'No truth is open'}</span>
            <FileButton className="button small" multiple onFiles={openTruth}>
              Open a truth…
            </FileButton>
          </div>
        )}
        {data === 'pictures' && (
          <div className="row">
            <span className="grow clipped">{counted(pictures.length, 'file')}</span>
            <FileButton className="button small" multiple onFiles={(pictures) => useRun.setState({ pictures })}>
              Choose pictures…
            </FileButton>
          </div>
        )}
        <Setting label="Steps" least={1} most={MAX_STEPS[method]} whole {...automatic('steps', steps)} />
        {method === 'drnn' ? (
          <Setting label="Learning rate" least={1e-8} most={1000} {...automatic('rate', rate)} />
        ) : (
          <Setting
            label="Layers"
            value={layers}
            least={1}
            most={MAX_LEARNED_LAYERS}
            whole
            onChange={(layers) => changeSettings({ layers })}
          />
        )}
        <Setting
          label="Seed"
          value={seed}
          least={0}
          most={2 ** 31 - 1}
          whole
          onChange={(seed) => changeSettings({ seed })}
        />
      </fieldset>
    </section>
  );
}
