// Many programs save a file for each channel, position or z-plane, and say so only in the files' names.
import type { NamedBlob } from '../../core/stack.ts';

const ROLES = ['depth', 'position', 'channel'] as const;
type Role = (typeof ROLES)[number];

export interface NameGrid {
  sizes: Record<Role, number>;
  /** For each file, all those of its time point, by `cellOf`. Those that were not given are absent. */
  steps: Map<NamedBlob, Map<number, NamedBlob>>;
  /** The files of one frame that has every channel and position. */
  sample: NamedBlob[];
}

const LABELS: [RegExp, Role | 'time'][] = [
  [/^(channel|chan|ch|c|w)$/i, 'channel'],
  [/^(position|pos|xy|s)$/i, 'position'],
  [/^(z|slice)$/i, 'depth'],
  [/^(time|t|tp)$/i, 'time'],
];
/** MetaMorph follows a wavelength's one digit with its name, and ImageXpress with an id. */
const LABELLED_NUMBER = /(?<=_)(w)(\d)[^_.]*|(?<![a-z])([a-z]+)(\d+)/gi;
/** Alone, these may as well number cells, samples or segments. */
const DOUBTFUL = /^[cs]$/i;
/** Micro-Manager 1.4: time, the channel's name, and z. */
const UNLABELLED = /^(img_\d{9})_(.*)_(\d{3})\.tiff?$/i;

const collator = new Intl.Collator('en', { numeric: true });

export function cellOf({ channel, position }: NameGrid['sizes'], z: number, p: number, c: number): number {
  return (z * position + p) * channel + c;
}

/** `rest` is the name without its channel, position and z. */
function placeOf(name: string): { rest: string } & Partial<Record<Role, string>> {
  const [, time, channel, depth] = UNLABELLED.exec(name) ?? [];
  if (time) return { rest: time, channel, depth };

  const tokens = [...name.matchAll(LABELLED_NUMBER)].flatMap((match) => {
    const label = match[1] ?? match[3];
    const role = LABELS.find(([pattern]) => pattern.test(label))?.[1];
    return role ? [{ role, label, value: match[2] ?? match[4], start: match.index, length: match[0].length }] : [];
  });
  const place: ReturnType<typeof placeOf> = { rest: name };
  if (tokens.length === 1 && DOUBTFUL.test(tokens[0].label)) return place;
  // Programs append theirs to whatever the user typed, so the last of each kind counts.
  for (const { role, value, start, length } of tokens.reverse()) {
    if (role === 'time' || place[role] !== undefined) continue;
    place[role] = String(Number(value));
    place.rest = `${place.rest.slice(0, start)}\0${place.rest.slice(start + length)}`;
  }
  return place;
}

/** Undefined unless the names tell channels, positions or z-planes apart, and some frame has them all. */
export function nameGrid(files: NamedBlob[]): NameGrid | undefined {
  const places = files.map((file) => ({ file, ...placeOf(file.name) })).filter(({ file, rest }) => rest !== file.name);
  // The names of one acquisition have the same labels. The commonest kind leads.
  const kinds = new Map<string, typeof places>();
  for (const place of places) {
    const kind = ROLES.filter((role) => role in place).join();
    if (kinds.has(kind)) kinds.get(kind)?.push(place);
    else kinds.set(kind, [place]);
  }
  const members = [...kinds.values()].sort((a, b) => b.length - a.length)[0] ?? [];
  if (2 * members.length < files.length) return undefined;

  const ranks = ROLES.map((role) => {
    const values = [...new Set(members.map((place) => place[role] ?? ''))].sort(collator.compare);
    return new Map(values.map((value, rank) => [value, rank]));
  });
  const [depth, position, channel] = ranks.map(({ size }) => size);
  const sizes = { depth, position, channel };
  if (depth * position * channel <= 1) return undefined;

  const byRest = new Map<string, Map<number, NamedBlob>>();
  const steps: NameGrid['steps'] = new Map();
  for (const place of members) {
    const [z, p, c] = ROLES.map((role, i) => ranks[i].get(place[role] ?? '') as number);
    const step = byRest.get(place.rest) ?? new Map<number, NamedBlob>();
    if (step.has(cellOf(sizes, z, p, c))) return undefined;
    byRest.set(place.rest, step.set(cellOf(sizes, z, p, c), place.file));
    steps.set(place.file, step);
  }
  const perFrame = position * channel;
  const whole = [...byRest.values()]
    .filter((step) => step.size >= Math.max(2, perFrame))
    .map((step) => Array.from({ length: perFrame }, (_, cell) => step.get(cell) ?? []).flat())
    .find((frame) => frame.length === perFrame);
  return whole && { sizes, steps, sample: whole };
}
