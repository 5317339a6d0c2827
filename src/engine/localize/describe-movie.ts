import { GIVEN } from '../../calibrate/tuning.ts';
import type { MovieReport, MovieValue } from '../../core/localize-settings.ts';
import { significant } from '../../core/statistics.ts';
import { FEWEST_SPOTS } from '../../localize/learn.ts';
import { usualBrightness } from '../../localize/spot-model.ts';
import { cameraFor } from '../../localize/table.ts';
import type { SpikesProblem } from '../problem.ts';
import type { MovieCalibration } from './calibrate-movie.ts';

const percent = (share: number): string => `${Math.round(100 * share)}%`;

/** Without a pixel size, lengths are in pixels alone. */
export function describeMovie(
  { settings, calibration }: SpikesProblem,
  { model, spots, hotPixels, misfits }: MovieCalibration,
  pixelSizeNm: number | null,
): MovieReport {
  const { noise, level, width, density } = model;
  const { gain, offset, origins, doubt } = cameraFor(model, settings.localize.camera);
  const learnt =
    spots < FEWEST_SPOTS ? `a first guess: ${spots} spots are too few to learn from` : `learnt from ${spots} spots`;
  const sigma = Math.exp(width.mean);
  const usual = usualBrightness(model);
  const counts = Math.exp(usual.mean);
  const line = (id: MovieValue['id'], label: string, value: number, unit: string, origin: string): MovieValue => ({
    id,
    label,
    value,
    text: `${value}${unit}`,
    origin,
  });
  const inNm = pixelSizeNm ? `, ${significant(sigma * pixelSizeNm)} nm` : '';
  const inPhotons = `${significant(counts / gain)} photons ± ${percent(usual.deviation)}`;
  const crowding = pixelSizeNm ? (density * 1e6) / pixelSizeNm ** 2 : 100 * density;
  const { slope, brightness } = settings.localize;
  return {
    values: [
      line(
        'width',
        'Spot σ',
        significant(sigma),
        ` px${inNm} ± ${percent(width.deviation)}`,
        settings.psf ? GIVEN : learnt,
      ),
      line('brightness', 'Brightness', significant(counts), ` counts, ${inPhotons}`, brightness ? GIVEN : learnt),
      line(
        'density',
        'Density',
        significant(crowding, 2),
        ` in ${pixelSizeNm ? '1 µm²' : '100 pixels'} around a spot`,
        learnt,
      ),
      line('background', 'Background', significant(level, 4), ' counts', calibration.origins.background),
      line('noise', 'Noise σ', noise.sigma, ' counts on the background', calibration.origins.noise),
      line(
        'slope',
        'Slope',
        noise.gain,
        ' of variance against counts',
        slope === null ? 'estimated from the finest detail' : GIVEN,
      ),
      line('gain', 'Gain', significant(gain), ' counts a photon', origins.gain),
      line('offset', 'Offset', significant(offset, 4), ' counts', origins.offset),
      ...(hotPixels > 0 ? [line('hot pixels', 'Hot pixels', hotPixels, '', 'always lit, so taken as background')] : []),
    ],
    notices: [...calibration.notices, ...misfits, ...(doubt ? [doubt] : [])],
  };
}
