import type { ReactNode } from 'react';
import { significant } from '../../src/core/statistics.ts';
import { firstPsf } from '../psf/first-psf.ts';
import { changeSettings, useSession } from '../shell/session.ts';
import { Setting } from '../ui/setting.tsx';
import { geometricStops } from '../ui/stop-slider.tsx';
import { Switch } from '../ui/switch.tsx';

/** Shares of the range from black to white. */
const NOISE = { least: 0.001, usual: 0.01, most: 0.2 };

/** Takes the picture as the truth, and blurs it. */
export function DegradeControl(): ReactNode {
  const { degrade, psf } = useSession((state) => state.settings);
  const range = useSession(({ calibration }) =>
    calibration?.kind === 'image' ? calibration.scene.levels.white - calibration.scene.levels.black : undefined,
  );
  const onSwitch = (isOn: boolean): void => {
    if (!isOn || !range) changeSettings({ degrade: null });
    else changeSettings({ degrade: { noise: significant(NOISE.usual * range, 2) }, psf: psf ?? firstPsf('shake') });
  };
  return (
    <>
      <Switch
        label="Blur it for me"
        note={degrade ? 'the original is the truth' : 'if the picture is sharp'}
        isOn={degrade !== null}
        isDisabled={!degrade && !range}
        onChange={onSwitch}
      />
      {degrade && (
        <Setting
          label="Added noise σ"
          value={degrade.noise}
          least={0}
          stops={range ? [0, ...geometricStops(NOISE.least * range, NOISE.most * range)] : undefined}
          onChange={(noise) => changeSettings({ degrade: { noise } })}
        />
      )}
    </>
  );
}
