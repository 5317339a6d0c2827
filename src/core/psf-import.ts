import { kernelOf, measuredPsf, type Psf } from './psf.ts';
import { type Floor, floorOf, withoutFloor } from './psf-bead.ts';
import { withOriginAt } from './psf-moves.ts';
import { centroidOf, cropped, type Weights } from './psf-weights.ts';
import type { Plane } from './stack.ts';
import { significant, sum } from './statistics.ts';
import type { Point } from './view.ts';

/** In pixels. A bead nearer than this is not worth interpolating. */
const CENTRED = 0.1;

/** The PSF in a file, and what was done to its values. An exact kernel keeps its values and its origin. */
export function importedPsf(plane: Plane, name: string): { psf: Psf; notices: string[] } {
  const stored = { ...plane, values: Float64Array.from(plane.values) };
  const floor = stored.values.every(Number.isFinite) ? floorOf(stored) : null;
  const { weights, notices } = floor ? cleanBead(stored, floor) : { weights: stored, notices: [] };
  const psf = measuredPsf(weights, name);
  notices.push(`normalised to sum 1, from a sum of ${significant(sum(weights.values), 4)}`);
  const shift = describeShift(psf);
  if (shift) notices.push(shift);
  return { psf, notices: notices.map((notice) => `${name}: ${notice}.`) };
}

/** In words, if the PSF moves a picture by more than a pixel as well as blurring it. */
export function describeShift(psf: Psf): string | undefined {
  const centroid = centroidOf(kernelOf(psf));
  if (Math.hypot(centroid.x, centroid.y) <= 1) return undefined;
  return `its centroid is ${describeOffset(centroid)} from the origin, so a result moves the other way unless the PSF is centred`;
}

/** Where a bead lay in its crop is an accident, so it is centred as well. */
function cleanBead(stored: Weights, floor: Floor): { weights: Weights; notices: string[] } {
  const bead = cropped(withoutFloor(stored, floor));
  const centroid = centroidOf(bead);
  const offCentre = Math.hypot(centroid.x, centroid.y) > CENTRED;
  const moved = offCentre ? withOriginAt(bead, centroid) : bead;
  // Interpolation undershoots a little at the foot of a spot.
  const weights = cropped({ ...moved, values: moved.values.map((value) => Math.max(0, value)) });
  const noise = floor.deviation > 0 ? ` and the noise of ±${significant(floor.deviation, 2)} around the spot` : '';
  const notices = [
    `removed a background of ${significant(floor.level, 4)}${noise}, leaving ${weights.width} × ${weights.height} pixels`,
  ];
  if (offCentre) notices.push(`centred the spot, which lay ${describeOffset(centroid)} from the origin`);
  return { weights, notices };
}

function describeOffset({ x, y }: Point): string {
  const parts: [number, string][] = [
    [x, x < 0 ? 'left' : 'right'],
    [y, y < 0 ? 'up' : 'down'],
  ];
  return parts
    .filter(([offset]) => Math.abs(offset) >= 0.05)
    .map(([offset, direction]) => `${Math.abs(offset).toFixed(1)} px ${direction}`)
    .join(' and ');
}
