import * as v from 'valibot';
import { InputError } from '../core/errors.ts';
import { MAX_PSF_SIZE, type Psf } from '../core/psf.ts';
import { describeShift, importedPsf } from '../core/psf-import.ts';
import { centred, flipped } from '../core/psf-moves.ts';
import { PSF_RANGES, PsfSchema } from '../core/psf-schema.ts';
import { openFile } from './files.ts';
import { sayNotices } from './report.ts';

interface Form {
  usage: string;
  /** The PSF's fields, in the order in which they are written. */
  fields: string[];
  defaults?: Record<string, number>;
  limits: string;
}

const span = (range: keyof typeof PSF_RANGES): string => `from ${PSF_RANGES[range].join(' to ')}`;

const FORMS: Record<Exclude<Psf['kind'], 'measured'>, Form> = {
  gaussian: {
    usage: 'gaussian:SIGMA[:SIZE]',
    fields: ['sigma', 'size'],
    limits: `σ ${span('sigma')} pixels and a size up to ${MAX_PSF_SIZE}`,
  },
  airy: {
    usage: 'airy:NA:WAVELENGTH_NM:PIXEL_NM',
    fields: ['numericalAperture', 'wavelengthNm', 'pixelSizeNm'],
    limits: `NA ${span('numericalAperture')}, a wavelength ${span('wavelengthNm')} nm and a positive pixel size`,
  },
  defocus: { usage: 'defocus:DIAMETER', fields: ['diameter'], limits: `a diameter ${span('extent')} pixels` },
  motion: {
    usage: 'motion:LENGTH[:ANGLE]',
    fields: ['length', 'angle'],
    defaults: { angle: 0 },
    limits: `a length ${span('extent')} pixels and an angle in degrees`,
  },
  shake: {
    usage: 'shake:SIZE[:SEED]',
    fields: ['size', 'seed'],
    defaults: { seed: 1 },
    limits: `a whole size ${span('shake')} pixels and a whole seed of 0 or more`,
  },
};

const USAGES = Object.values(FORMS).map(({ usage }) => usage);

export const PSF_OPTION = [
  '--psf <KIND:NUMBERS|FILE>',
  `the PSF: ${USAGES.join(', ')}, or a TIFF, a PNG or a text matrix; lengths are in pixels`,
] as const;

export interface PsfMoves {
  flipPsf?: boolean;
  centrePsf?: boolean;
}

export async function parsePsf(text: string, { flipPsf, centrePsf }: PsfMoves = {}): Promise<Psf> {
  const [word, ...numbers] = text.split(':');
  const form = Object.entries(FORMS).find(([kind]) => kind === word.toLowerCase());
  const given = form ? { psf: parseForm(text, ...form, numbers), notices: [] } : await readFile(text);
  // What was said of the centroid no longer holds once the PSF has moved.
  const shift = (flipPsf || centrePsf) && describeShift(given.psf);
  sayNotices(given.notices.filter((notice) => !shift || !notice.includes(shift)));
  const turned = flipPsf ? flipped(given.psf) : given.psf;
  return centrePsf ? centred(turned) : turned;
}

async function readFile(path: string): Promise<ReturnType<typeof importedPsf>> {
  const { readPsfFile } = await import('../formats/psf-file.ts');
  return importedPsf(await readPsfFile(await openFile(path)), path);
}

function parseForm(text: string, kind: string, { usage, fields, defaults, limits }: Form, numbers: string[]): Psf {
  // `Number` would take an empty field for 0.
  const entries = numbers.map((number, i) => [fields[i], number.trim() === '' ? Number.NaN : Number(number)]);
  const result = v.safeParse(PsfSchema, { kind, ...defaults, ...Object.fromEntries(entries) });
  if (result.success && numbers.length <= fields.length) return result.output;
  const [issue] = result.issues ?? [];
  const cause = issue?.type === 'raw_check' ? issue.message : `expected ${usage}, with ${limits}`;
  throw new InputError(`--psf ${text}: ${cause}.`);
}
