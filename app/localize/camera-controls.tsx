import { type ReactNode, useState } from 'react';
import { Button } from 'react-aria-components';
import type { CameraSettings } from '../../src/core/localize-settings.ts';
import { callEngine } from '../shell/engine-client.ts';
import { reporting, tell } from '../shell/messages.ts';
import { loading } from '../shell/open.ts';
import { useSession } from '../shell/session.ts';
import { FileButton } from '../ui/file-button.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { Picker } from '../ui/picker.tsx';
import { type Preset, readable, setPreset, useStoredPresets } from './camera-presets.ts';
import { Estimate } from './estimate.tsx';
import { changeChoices, choicesOf } from './localize-state.ts';

const KINDS = [
  ['Not known', null],
  ['sCMOS or CCD', false],
  ['EMCCD', true],
] as const;

function changeCamera(change: Partial<CameraSettings>): void {
  changeChoices({ camera: { ...choicesOf(useSession.getState()).camera, ...change } });
}

function openDark(files: File[]): Promise<void> {
  return loading(files, async () =>
    changeCamera({ offset: null, dark: await callEngine((engine) => engine.localize.readDark(files)) }),
  );
}

export function CameraControls(): ReactNode {
  const { gain, offset, emccd, dark } = useSession(choicesOf).camera;
  return (
    <>
      <p className="note">These turn counts into photons. They move no molecule, so a table follows them at once.</p>
      <Picker
        label="Kind"
        options={KINDS.map(([name]) => name)}
        index={KINDS.findIndex(([, value]) => value === emccd)}
        onChange={(index) => changeCamera({ emccd: KINDS[index][1] })}
      />
      <Estimate
        id="gain"
        label="Gain, counts a photon"
        given={gain}
        least={1e-20}
        onChange={(value) => changeCamera({ gain: value })}
      />
      <Estimate
        id="offset"
        label="Offset, counts"
        given={offset}
        onChange={(value) => changeCamera({ offset: value })}
      />
      <div className="row">
        <span className="grow note clipped">{dark ? `Dark frames: ${dark.name}` : 'No dark frames'}</span>
        {dark && (
          <IconButton icon="close" label="Forget the dark frames" onPress={() => changeCamera({ dark: null })} />
        )}
        <FileButton className="button small" multiple onFiles={openDark}>
          Load dark frames
        </FileButton>
      </div>
      <Presets />
    </>
  );
}

function Presets(): ReactNode {
  const presets = readable(useStoredPresets((state) => state.presets));
  const { camera, pixelSizeNm } = useSession(choicesOf);
  const [name, setName] = useState('');
  const save = (): Promise<void> =>
    reporting(async () => {
      setPreset(name.trim(), { camera, pixelSizeNm });
      setName('');
    });
  return (
    <>
      {presets.map((preset) => (
        <div key={preset.name} className="row">
          <span className="grow clipped">{preset.name}</span>
          <IconButton icon="close" label={`Remove the preset ${preset.name}`} onPress={() => setPreset(preset.name)} />
          <Button className="button small" aria-label={`Use the preset ${preset.name}`} onPress={() => apply(preset)}>
            Use
          </Button>
        </div>
      ))}
      <div className="row">
        <input
          className="field grow"
          aria-label="Name of the preset"
          placeholder="Name this camera"
          maxLength={80}
          value={name}
          onChange={(event) => setName(event.target.value)}
          onKeyDown={({ key }) => key === 'Enter' && name.trim() && save()}
        />
        <Button className="button small" isDisabled={!name.trim()} onPress={save}>
          {presets.some((preset) => preset.name === name.trim()) ? 'Replace preset' : 'Save preset'}
        </Button>
      </div>
    </>
  );
}

/** The file knows of binning and of another objective, so its pixel size comes before a preset's. */
function apply({ name, camera, pixelSizeNm }: Preset): void {
  const takesSize = pixelSizeNm !== null && useSession.getState().stack?.pixelSizeNm === null;
  changeChoices({ camera, ...(takesSize && { pixelSizeNm }) });
  tell('news', `Now using the camera ${name}${takesSize ? `, with ${pixelSizeNm} nm pixels` : ''}.`);
}
