import type { ComponentProps, ReactNode } from 'react';
import { MAX_LEARNED_LAYERS } from '../../src/core/model.ts';
import { describePsf, MAX_PSF_SIGMA, MIN_PSF_SIGMA, psfWidth } from '../../src/core/psf.ts';
import { type Calibration, MAX_ITERATIONS } from '../../src/core/settings.ts';
import { significant } from '../../src/core/statistics.ts';
import { openPsf } from '../shell/open.ts';
import { changeSettings, useSession } from '../shell/session.ts';
import { FileButton } from '../ui/file-button.tsx';
import { geometricStops } from '../ui/stop-slider.tsx';
import { useCompare } from './compare-state.ts';
import { Setting } from './setting.tsx';

/** Wider PSFs are rare, and can be typed. */
const SIGMA_STOPS = geometricStops(MIN_PSF_SIGMA, 6, (sigma) => Number(sigma.toFixed(2)));
const ITERATION_STOPS = geometricStops(1, MAX_ITERATIONS, (count) => Math.round(significant(count, 2)));
const LAYER_STOPS = Array.from({ length: MAX_LEARNED_LAYERS }, (_, i) => i + 1);
const LEAST_NOISE = 1e-20;

export function SettingsSections(): ReactNode {
  const settings = useSession((state) => state.settings);
  const calibration = useCompare((state) => state.answer?.calibration);

  const estimated = (
    name: keyof Calibration['origins'],
  ): Pick<ComponentProps<typeof Setting>, 'origin' | 'onAutomatic'> => ({
    origin: calibration?.origins[name] ?? 'measuring…',
    onAutomatic: settings[name] === null ? undefined : () => changeSettings({ [name]: null }),
  });
  const psf = settings.psf ?? calibration?.scene.psf;
  const size = psf?.kind === 'gaussian' ? psf.size : undefined;
  const aboutPsf = estimated('psf');
  if (psf?.kind === 'measured') aboutPsf.origin += `: a ${describePsf(psf)} of about this width`;
  if (size) aboutPsf.origin += `, cut to ${size} × ${size} pixels`;
  const noise = settings.noise ?? calibration?.scene.noise.sigma;

  return (
    <>
      <section>
        <div className="row">
          <h2 className="grow heading">Optics and camera</h2>
          <FileButton className="button small" onFiles={openPsf}>
            Load PSF
          </FileButton>
        </div>
        <Setting
          label="PSF σ, px"
          value={psf && (psf.kind === 'gaussian' ? psf.sigma : significant(psfWidth(psf)))}
          least={MIN_PSF_SIGMA}
          most={MAX_PSF_SIGMA}
          stops={SIGMA_STOPS}
          onChange={(sigma) => changeSettings({ psf: { kind: 'gaussian', sigma, ...(size && { size }) } })}
          {...aboutPsf}
        />
        <Setting
          label="Noise σ"
          value={noise}
          least={LEAST_NOISE}
          onChange={(value) => changeSettings({ noise: value })}
          {...estimated('noise')}
        />
        <Setting
          label="Background"
          value={settings.background ?? calibration?.background}
          onChange={(background) => changeSettings({ background })}
          {...estimated('background')}
        />
      </section>
      <section>
        <h2 className="heading">Methods</h2>
        <Setting
          label="FISTA λ"
          value={settings.lambda ?? calibration?.lambda}
          least={0}
          stops={geometricStops((noise ?? 1) / 100, (noise ?? 1) * 30)}
          onChange={(lambda) => changeSettings({ lambda })}
          {...estimated('lambda')}
        />
        <Setting
          label="FISTA iterations"
          value={settings.iterations}
          least={1}
          most={MAX_ITERATIONS}
          whole
          stops={ITERATION_STOPS}
          onChange={(iterations) => changeSettings({ iterations })}
        />
        <Setting
          label="BD²N² layers"
          value={settings.layers}
          least={1}
          most={MAX_LEARNED_LAYERS}
          whole
          stops={LAYER_STOPS}
          onChange={(layers) => changeSettings({ layers })}
        />
      </section>
    </>
  );
}
