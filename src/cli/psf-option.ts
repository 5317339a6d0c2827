import * as v from 'valibot';
import { InputError } from '../core/errors.ts';
import { MAX_PSF_SIGMA, MAX_PSF_SIZE, MIN_PSF_SIGMA, measuredPsf, type Psf } from '../core/psf.ts';
import { PsfSchema } from '../core/psf-schema.ts';
import { openFile } from './files.ts';

export const PSF_OPTION = ['--psf <gaussian:SIGMA_PX|FILE>', 'the PSF; a file is a TIFF, a PNG or a text matrix'] as const;

export async function parsePsf(text: string): Promise<Psf> {
  if (!/^gaussian(:|$)/i.test(text)) {
    const { readPsfFile } = await import('../formats/psf-file.ts');
    return measuredPsf(await readPsfFile(await openFile(text)), text);
  }
  const [sigma, size, ...extra] = text.split(':').slice(1).map(Number);
  const result = v.safeParse(PsfSchema, { kind: 'gaussian', sigma, ...(size !== undefined && { size }) });
  if (result.success && extra.length === 0) return result.output;
  throw new InputError(
    `--psf ${text}: expected gaussian:SIGMA or gaussian:SIGMA:SIZE in pixels, with σ from ${MIN_PSF_SIGMA} to ${MAX_PSF_SIGMA} and a size up to ${MAX_PSF_SIZE}.`,
  );
}
