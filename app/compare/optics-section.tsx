import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { describePsf, kernelOf } from '../../src/core/psf.ts';
import { openPsfEditor, usePsfEditor } from '../psf/editor-state.ts';
import { KernelPicture } from '../psf/kernel-picture.tsx';
import { SigmaSetting } from '../psf/sigma-setting.tsx';
import { changeSettings, kindOf, useSession } from '../shell/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { Setting } from '../ui/setting.tsx';
import { Switch } from '../ui/switch.tsx';
import { useEstimates } from './estimated.ts';

const LEAST_NOISE = 1e-20;

export function OpticsSection(): ReactNode {
  const settings = useSession((state) => state.settings);
  const isImage = useSession(kindOf) === 'image';
  const takesFocus = usePsfEditor((state) => state.takesFocus);
  const { calibration, about } = useEstimates();
  const psf = settings.psf ?? (isImage ? null : (calibration?.scene.psf ?? undefined));
  // An image's PSF has no estimate to go back to.
  const aboutPsf = { ...about('psf'), ...(isImage && { onAutomatic: undefined }) };

  return (
    <section>
      <div className="row">
        <h2 className="grow heading">Optics and camera</h2>
        <Button className="button small" autoFocus={takesFocus} onPress={openPsfEditor}>
          Edit PSF
        </Button>
      </div>
      {psf === null ? (
        <p className="note">No PSF has been chosen yet.</p>
      ) : psf === undefined || psf.kind === 'gaussian' ? (
        <SigmaSetting psf={psf} {...aboutPsf} />
      ) : (
        <div className="row psf-summary">
          <KernelPicture weights={kernelOf(psf)} />
          <p className="grow">
            PSF: {describePsf(psf)}
            <br />
            <span className="note">{aboutPsf.origin}</span>
          </p>
          {aboutPsf.onAutomatic && (
            <IconButton icon="reset" label="Make the PSF automatic" onPress={aboutPsf.onAutomatic} />
          )}
        </div>
      )}
      <Setting
        label="Noise σ"
        value={settings.noise ?? calibration?.scene.noise.sigma}
        least={LEAST_NOISE}
        onChange={(noise) => changeSettings({ noise })}
        {...about('noise')}
      />
      {isImage ? (
        <Switch
          label="Linear light"
          note="for an sRGB photograph"
          isOn={settings.linearLight}
          onChange={(linearLight) => changeSettings({ linearLight })}
        />
      ) : (
        <Setting
          label="Background"
          value={settings.background ?? (calibration?.kind === 'spikes' ? calibration.background : undefined)}
          onChange={(background) => changeSettings({ background })}
          {...about('background')}
        />
      )}
    </section>
  );
}
