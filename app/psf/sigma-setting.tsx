import type { ReactNode } from 'react';
import { MAX_PSF_SIGMA, MIN_PSF_SIGMA, type Psf } from '../../src/core/psf.ts';
import { changeSettings } from '../shell/session.ts';
import { Setting } from '../ui/setting.tsx';
import { geometricStops } from '../ui/stop-slider.tsx';

/** Wider PSFs are rare, and can be typed. */
const STOPS = geometricStops(MIN_PSF_SIGMA, 6, (sigma) => Number(sigma.toFixed(2)));

interface Props {
  /** Undefined until it has been estimated. */
  psf: Extract<Psf, { kind: 'gaussian' }> | undefined;
  origin?: string;
  onAutomatic?: () => void;
}

export function SigmaSetting({ psf, origin, onAutomatic }: Props): ReactNode {
  const size = psf?.size;
  return (
    <Setting
      label="PSF σ, px"
      value={psf?.sigma}
      least={MIN_PSF_SIGMA}
      most={MAX_PSF_SIGMA}
      stops={STOPS}
      origin={origin && size ? `${origin}, cut to ${size} × ${size} pixels` : origin}
      onAutomatic={onAutomatic}
      onChange={(sigma) => changeSettings({ psf: { kind: 'gaussian', sigma, ...(size && { size }) } })}
    />
  );
}
