import { SingleBar } from 'cli-progress';
import { describePsf } from '../core/psf.ts';
import type { Calibration } from '../core/settings.ts';

/** Standard output is for results alone. */
export function say(line: string): void {
  process.stderr.write(`${line}\n`);
}

export function sayNotices(notices: string[]): void {
  for (const notice of notices) say(`Note: ${notice}`);
}

export function sayCalibration(
  { scene, background, lambda, origins, notices }: Calibration,
  withLambda: boolean,
): void {
  say(`PSF         ${describePsf(scene.psf)} (${origins.psf})`);
  say(`Noise       σ ${scene.noise.sigma} (${origins.noise})`);
  say(`Background  ${background} (${origins.background})`);
  if (withLambda) say(`λ           ${lambda} (${origins.lambda})`);
  sayNotices(notices);
}

/** The bar shows only on a terminal. */
export async function withProgress<T>(
  label: string,
  work: (update: (done: number, total: number) => void) => Promise<T>,
): Promise<T> {
  const bar = new SingleBar({
    format: `${label} {bar} {value}/{total}, {eta_formatted} left`,
    clearOnComplete: true,
    linewrap: true,
  });
  try {
    return await work((done, total) => (bar.isActive ? bar.update(done) : bar.start(total, done)));
  } finally {
    bar.stop();
  }
}
