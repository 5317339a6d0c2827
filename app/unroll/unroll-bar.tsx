import '../viewer/viewer.css';
import type { ReactNode } from 'react';
import { Button, Dialog, DialogTrigger, Popover } from 'react-aria-components';
import type { SampleId } from '../../src/engine/api.ts';
import { openSample } from '../shell/open.ts';
import { useSession } from '../shell/session.ts';
import { Icon } from '../ui/icon.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { MenuButton } from '../ui/menu-button.tsx';
import { NumberInput } from '../ui/number-input.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { useTheme } from '../ui/theme.ts';
import { reset, resize, setPresenting, useShow } from './actions.ts';
import { KEY_HELP } from './keys.ts';
import { useRecording } from './recording.ts';
import { SIDES, useUnroll, VIEWS, type ViewId } from './unroll-state.ts';

export const VIEW_NAMES: Record<ViewId, string> = {
  problem: 'Problem',
  layers: 'Layers',
  inside: 'Inside a layer',
  activation: 'Activation',
  pixel: 'One pixel',
  drnn: 'DRNN',
  atoms: 'Atoms',
};

const SAMPLES: [SampleId, string][] = [
  ['storm', 'STORM movie'],
  ['spikes', 'Spikes'],
  ['photograph', 'Photograph'],
  ['micrograph', 'Micrograph'],
];

export function UnrollBar(): ReactNode {
  const view = useUnroll((state) => state.view);
  const presenting = useShow((state) => state.presenting);
  const light = useTheme((state) => state.light);
  return (
    <div className="row unroll-bar">
      <Segmented
        label="View"
        options={VIEWS.map((id) => ({ id, label: VIEW_NAMES[id] }))}
        value={view}
        onChange={(view) => useUnroll.setState({ view })}
      />
      <span className="grow" />
      {!presenting && <FrameField />}
      <Zoom />
      {presenting && (
        <>
          <MenuButton
            label="Samples"
            sections={[{ items: SAMPLES.map(([id, label]) => ({ label, run: () => openSample(id) })) }]}
          />
          <IconButton
            icon="theme"
            label={light ? 'Dark theme' : 'Light theme'}
            onPress={() => useTheme.setState({ light: !light })}
          />
        </>
      )}
      <DialogTrigger>
        <IconButton icon="keys" label="Keys" />
        <Popover className="floating" offset={6}>
          <Dialog className="key-help" aria-label="Keys">
            <dl>
              {KEY_HELP.map(([keys, action]) => (
                <div key={keys}>
                  <dt>{keys}</dt>
                  <dd>{action}</dd>
                </div>
              ))}
            </dl>
          </Dialog>
        </Popover>
      </DialogTrigger>
      <Button className="button" onPress={reset}>
        Reset
      </Button>
      <Button className="button" onPress={() => setPresenting(!presenting)}>
        <Icon name={presenting ? 'close' : 'fit'} />
        {presenting ? 'Leave' : 'Present'}
      </Button>
    </div>
  );
}

function FrameField(): ReactNode {
  const frames = useSession((state) => state.stack?.frames ?? 1);
  const frame = useUnroll((state) => state.frame);
  if (frames < 2) return null;
  return (
    <div className="row bar-group">
      Frame
      <NumberInput
        label="Frame"
        value={Math.min(frame + 1, frames)}
        least={1}
        most={frames}
        whole
        onChange={(value) => useUnroll.setState({ frame: value - 1 })}
      />
      <span className="note">of {frames}</span>
    </div>
  );
}

function Zoom(): ReactNode {
  const posed = useRecording((state) => state.recording?.posed);
  const asked = useUnroll((state) => state.side);
  if (!posed) return null;
  const { region, stack } = posed;
  const side = Math.max(region.width, region.height);
  const smaller = SIDES.findLast((one) => one < side);
  // The engine gives less than is asked for when the frame or the memory has no more.
  const larger = side >= (asked ?? 0) && side < Math.max(stack.width, stack.height) && SIDES.find((one) => one > side);
  return (
    <div className="row bar-group zoom">
      <IconButton icon="minus" label="Zoom out" isDisabled={!larger} onPress={() => larger && resize(larger)} />
      <span className="note">
        {region.width} × {region.height}
      </span>
      <IconButton icon="plus" label="Zoom in" isDisabled={!smaller} onPress={() => smaller && resize(smaller)} />
    </div>
  );
}
