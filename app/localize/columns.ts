import type { Column } from '../../src/core/localizations.ts';

interface About {
  name: string;
  unit: string;
  meaning: string;
}

/** In the order of the CSV file, under the names that it has there. */
export const ABOUT_COLUMNS: Record<Column, About> = {
  frame: { name: 'frame', unit: '', meaning: 'The frame it was seen in, from 1. For a merged row, the first.' },
  x: { name: 'x', unit: 'nm', meaning: "From the outer edge of the camera's first column." },
  y: { name: 'y', unit: 'nm', meaning: "Down from the outer edge of the camera's first row." },
  sigma: {
    name: 'sigma',
    unit: 'nm',
    meaning: "The spot's width, as a Gaussian's deviation. A wide one is out of focus, or two molecules.",
  },
  intensity: {
    name: 'intensity',
    unit: 'photons',
    meaning: "All the light in the spot, without its background. It rests on the camera's gain.",
  },
  offset: {
    name: 'offset',
    unit: 'photons',
    meaning: "The background light in each pixel under the spot. It is not the camera's offset, which is taken off.",
  },
  bkgstd: {
    name: 'bkgstd',
    unit: 'photons',
    meaning: 'The deviation of what the fit leaves unexplained around the spot.',
  },
  uncertainty: {
    name: 'uncertainty',
    unit: 'nm',
    meaning: 'How far off the position is likely to be. It grows for dim spots, and where spots overlap.',
  },
  detections: { name: 'detections', unit: '', meaning: 'After merging: in how many frames the molecule was seen.' },
};

export function titleOf(column: Column): string {
  const { name, unit } = ABOUT_COLUMNS[column];
  return unit ? `${name}, ${unit}` : name;
}
