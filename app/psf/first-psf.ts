import type { Psf } from '../../src/core/psf.ts';
import { clamp } from '../../src/core/statistics.ts';
import { useSession } from '../shell/session.ts';

/** Where a kind starts: plain to see, but never large for the picture. */
export function firstPsf(kind: Exclude<Psf['kind'], 'airy' | 'measured'>): Psf {
  const { width, height } = useSession.getState().stack ?? { width: 0, height: 0 };
  const size = clamp(Math.min(width, height) >> 3, 7, 19) | 1;
  const psfs: Record<typeof kind, Psf> = {
    gaussian: { kind: 'gaussian', sigma: 1.5 },
    defocus: { kind: 'defocus', diameter: (size + 1) / 2 },
    motion: { kind: 'motion', length: size - 2, angle: 0 },
    shake: { kind: 'shake', size, seed: 1 },
  };
  return psfs[kind];
}
