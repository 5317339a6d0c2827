import { SingleBar } from 'cli-progress';
import { describePsf } from '../core/psf.ts';
import type { Calibration, Tuning } from '../core/settings.ts';

/** Standard output is for results alone. */
export function say(line: string): void {
  process.stderr.write(`${line}\n`);
}

export function sayNotices(notices: string[]): void {
  for (const notice of notices) say(`Note: ${notice}`);
}

const KNOB_NAMES: Record<keyof Tuning, string> = {
  lambda: 'λ',
  iterations: 'Iterations',
  balance: 'Balance',
  richardsonLucyIterations: 'Iterations',
};

/** `knobs` are those of the method in use. */
export function sayCalibration(calibration: Calibration, knobs: (keyof Tuning)[] = []): void {
  const { kind, scene, origins, notices } = calibration;
  const line = (name: string, value: string | number, origin: string): void =>
    say(`${name.padEnd(12)}${value} (${origin})`);
  line('Scene', kind, origins.scene);
  if (scene.psf) line('PSF', describePsf(scene.psf), origins.psf);
  line('Noise', `σ ${scene.noise.sigma}`, origins.noise);
  if (kind === 'spikes') line('Background', calibration.background, origins.background);
  for (const knob of knobs) line(KNOB_NAMES[knob], calibration[knob], origins[knob]);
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
