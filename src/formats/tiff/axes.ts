export type Role = 'time' | 'depth' | 'channel' | 'position';

/** The axes of a run of planes, slowest first. A role may have several, or none. */
export type Axes = { role: Role; size: number }[];

const ROLES: Record<string, Role | undefined> = { Z: 'depth', C: 'channel', S: 'channel', R: 'position' };

/** By the letters that OME, ImageJ and tifffile share. An unlabelled axis is taken as time. */
export function axesOf(letters: string, sizeOf: (letter: string, index: number) => number): Axes {
  return [...letters.toUpperCase()].map((letter, i) => ({ role: ROLES[letter] ?? 'time', size: sizeOf(letter, i) }));
}

/** The extent of one role or, with none named, the count of planes. */
export function extent(axes: Axes, role?: Role): number {
  return axes.reduce((product, axis) => (!role || axis.role === role ? product * axis.size : product), 1);
}

/** Where a plane comes in the run. Time past its declared end carries on into a repeat of the whole run. */
export function planeIndex(axes: Axes, frame: number, channel: number, position: number): number {
  const depth = extent(axes, 'depth');
  const rest = { time: Math.floor(frame / depth), depth: frame % depth, channel, position };
  let index = 0;
  let stride = 1;
  for (let i = axes.length - 1; i >= 0; i--) {
    const { role, size } = axes[i];
    index += (rest[role] % size) * stride;
    rest[role] = Math.floor(rest[role] / size);
    stride *= size;
  }
  return index + rest.time * stride;
}

/** A size from metadata: a positive whole number, or else undefined. */
export function toSize(value: unknown): number | undefined {
  const size = Number(value);
  return Number.isSafeInteger(size) && size > 0 ? size : undefined;
}
