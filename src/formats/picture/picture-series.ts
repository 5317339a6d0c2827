// Sorts the given files into the pictures of one stack, and strays.
import { InputError } from '../../core/errors.ts';
import type { NamedBlob } from '../../core/stack.ts';
import { uprightSize } from '../orientation.ts';
import { remark } from '../read-blob.ts';
import { openPicture } from './open-picture.ts';
import type { Picture } from './picture.ts';

const HEADERS_IN_FLIGHT = 32;

function shapeOf(picture: Picture): string {
  const { width, height } = uprightSize(picture);
  return `${width} x ${height} ${picture.sampleType}`;
}

function orRefusal(file: NamedBlob): Promise<Picture | InputError> {
  return openPicture(file).catch((error: unknown) => {
    if (error instanceof InputError) return error;
    throw error;
  });
}

/** The pictures of the commonest shape, and a remark on each other file. Throws the cause if there are none. */
export async function pictureSeries(files: NamedBlob[]): Promise<{ pictures: Picture[]; strays: string[] }> {
  const opened: (Picture | InputError)[] = [];
  for (let at = 0; at < files.length; at += HEADERS_IN_FLIGHT) {
    opened.push(...(await Promise.all(files.slice(at, at + HEADERS_IN_FLIGHT).map(orRefusal))));
  }

  const groups = new Map<string, Picture[]>();
  for (const picture of opened) {
    if (picture instanceof InputError) continue;
    const group = groups.get(shapeOf(picture));
    if (group) group.push(picture);
    else groups.set(shapeOf(picture), [picture]);
  }
  if (groups.size === 0) throw opened[files.findIndex(({ name }) => !name.startsWith('.'))] ?? opened[0];

  const area = ([{ width, height }]: Picture[]) => width * height;
  const [[shape, pictures]] = [...groups].sort(([, a], [, b]) => b.length - a.length || area(b) - area(a));
  const strays = opened.flatMap((other) => {
    if (other instanceof InputError) return other.message;
    return shapeOf(other) === shape ? [] : remark(other.file, `it is ${shapeOf(other)}, not ${shape}`);
  });
  return { pictures, strays };
}
