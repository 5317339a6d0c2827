import type { LearnedMethod } from '../core/model.ts';
import { DEFAULT_SETTINGS, type Settings } from '../core/settings.ts';
import { type MovieSpec, PAPER_SPIKES, STORM, STORM_MOVIE } from '../simulate/movies.ts';
import type { SampleId } from './api.ts';

const STORM_CAMERA = { gain: STORM.gain, offset: STORM.offset, emccd: false, dark: null };

/** A movie is simulated as it is read, so only its models are files. */
export const MOVIE_SAMPLES = {
  spikes: {
    name: 'Spikes, as in the BD²N² paper',
    spec: PAPER_SPIKES,
    settings: { ...DEFAULT_SETTINGS, psf: PAPER_SPIKES.psf },
  },
  storm: {
    name: 'Simulated STORM movie',
    spec: STORM_MOVIE,
    settings: { ...DEFAULT_SETTINGS, localize: { ...DEFAULT_SETTINGS.localize, camera: STORM_CAMERA } },
  },
} satisfies Partial<Record<SampleId, { name: string; spec: MovieSpec; settings: Settings }>>;

/** Sharp pictures in `public`, which their settings blur. */
export const PICTURE_SAMPLES = {
  photograph: {
    path: 'pictures/chelsea.png',
    settings: { ...DEFAULT_SETTINGS, psf: { kind: 'shake', size: 15, seed: 2 }, degrade: { noise: 3 } },
  },
  micrograph: {
    path: 'pictures/cell.png',
    settings: { ...DEFAULT_SETTINGS, psf: { kind: 'defocus', diameter: 21 }, degrade: { noise: 1 } },
  },
} satisfies Partial<Record<SampleId, { path: string; settings: Settings }>>;

/** Within `public`. */
export function sampleModelPath(id: SampleId, method: LearnedMethod): string {
  return `models/${id}-${method}.safetensors`;
}
