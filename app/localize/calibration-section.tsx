import type { ReactNode } from 'react';
import type { MovieValue } from '../../src/core/localize-settings.ts';
import { MAX_PSF_SIGMA, MIN_PSF_SIGMA, psfWidth } from '../../src/core/psf.ts';
import { changeSettings, useSession } from '../shell/session.ts';
import { Notices } from '../ui/notices.tsx';
import { useAnswers } from './answers.ts';
import { CameraControls } from './camera-controls.tsx';
import { Estimate } from './estimate.tsx';
import { Fold } from './fold.tsx';
import { changeChoices } from './localize-state.ts';

const TINY = 1e-20;
const WITHOUT_OVERRIDE: MovieValue['id'][] = ['density', 'hot pixels'];

export function CalibrationSection(): ReactNode {
  const { psf, noise, background, localize } = useSession((state) => state.settings);
  const report = useAnswers((state) => state.status?.report);
  const values = report?.current ? (report.value?.values ?? []) : [];
  const textOf = (wanted: MovieValue['id']): string | undefined => values.find(({ id }) => id === wanted)?.text;
  const waiting = report?.failure ? 'failed' : 'measuring…';
  return (
    <section aria-label="Calibration" aria-busy={!report?.current && !report?.failure}>
      <Fold title="Calibration" gist={report?.current ? `σ ${textOf('width')}` : waiting}>
        <Estimate
          id="width"
          label="Spot σ, px"
          given={psf && psfWidth(psf)}
          least={MIN_PSF_SIGMA}
          most={MAX_PSF_SIGMA}
          onChange={(sigma) => changeSettings({ psf: sigma === null ? null : { kind: 'gaussian', sigma } })}
        />
        <Estimate
          id="brightness"
          label="Brightness, counts"
          given={localize.brightness}
          least={TINY}
          onChange={(brightness) => changeChoices({ brightness })}
        />
        <Estimate
          id="background"
          label="Background, counts"
          given={background}
          onChange={(value) => changeSettings({ background: value })}
        />
        <Estimate
          id="noise"
          label="Noise σ, counts"
          given={noise}
          least={TINY}
          onChange={(value) => changeSettings({ noise: value })}
        />
        <Estimate
          id="slope"
          label="Variance slope"
          given={localize.slope}
          least={0}
          onChange={(slope) => changeChoices({ slope })}
        />
        {values
          .filter(({ id }) => WITHOUT_OVERRIDE.includes(id))
          .map(({ id, label, text, origin }) => (
            <p key={id}>
              {label}
              <span className="note estimate-note">
                {text}; {origin}
              </span>
            </p>
          ))}
      </Fold>
      <Fold title="Camera" gist={textOf('gain') ?? waiting}>
        <CameraControls />
      </Fold>
      <Notices notices={report?.failure ? [report.failure] : (report?.value?.notices ?? [])} />
    </section>
  );
}
