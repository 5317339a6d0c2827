import type { LearnedMethod } from '../core/model.ts';
import { DEFAULT_SETTINGS, type Settings } from '../core/settings.ts';
import { type MovieSpec, PAPER_SPIKES, STORM_MOVIE } from '../simulate/movies.ts';
import type { SampleId } from './api.ts';

/** A sample is simulated as it is read, so only its models are files. */
export const SAMPLES: Record<SampleId, { name: string; spec: MovieSpec; settings: Settings }> = {
  spikes: {
    name: 'Spikes, as in the BD²N² paper',
    spec: PAPER_SPIKES,
    settings: { ...DEFAULT_SETTINGS, psf: PAPER_SPIKES.psf },
  },
  storm: { name: 'Simulated STORM movie', spec: STORM_MOVIE, settings: DEFAULT_SETTINGS },
};

/** Within `public`. */
export function sampleModelPath(id: SampleId, method: LearnedMethod): string {
  return `models/${id}-${method}.safetensors`;
}
