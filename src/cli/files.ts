import { createWriteStream, rmSync, type Stats } from 'node:fs';
import { access, constants, open, readdir, realpath, rename, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { getSystemErrorMap } from 'node:util';
import { InputError } from '../core/errors.ts';
import { isImageName } from '../core/file-names.ts';
import type { NamedBlob } from '../core/stack.ts';

/** What was opened, so that no output can replace it. */
const inputs: Stats[] = [];

/** Turns the system's refusal into one line about the path that the user gave. */
async function about<T>(path: string, action: Promise<T>): Promise<T> {
  try {
    return await action;
  } catch (error) {
    const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw cause ? new InputError(`${path}: ${cause}`) : error;
  }
}

/** `fs.openAsBlob` does not reach past 4 GB on Node 20. */
export async function openFile(path: string): Promise<NamedBlob> {
  const stats = await about(path, stat(path));
  if (!stats.isFile()) throw new InputError(`${path}: it is not a file`);
  await about(path, access(path, constants.R_OK));
  inputs.push(stats);
  const read = async (start: number, end: number): Promise<ArrayBuffer> => {
    const handle = await open(path);
    try {
      const bytes = new Uint8Array(end - start);
      const { bytesRead } = await handle.read(bytes, 0, bytes.length, start);
      // As in a browser. Otherwise the index of one file would be used on the pixels of another.
      const { ino, size, mtimeMs } = await handle.stat();
      if (ino !== stats.ino || size !== stats.size || mtimeMs !== stats.mtimeMs) throw new Error('It has changed.');
      return bytesRead === bytes.length ? bytes.buffer : bytes.buffer.slice(0, bytesRead);
    } finally {
      await handle.close();
    }
  };
  return { name: basename(path), size: stats.size, slice: (start, end) => ({ arrayBuffer: () => read(start, end) }) };
}

/** A folder stands for the files in it. */
export async function openFiles(paths: string[]): Promise<NamedBlob[]> {
  const files: NamedBlob[] = [];
  for (const path of paths) {
    const isFolder = (await about(path, stat(path))).isDirectory();
    const entries = isFolder ? await about(path, readdir(path, { withFileTypes: true })) : undefined;
    const inside = entries?.filter((entry) => !entry.isDirectory()).map(({ name }) => join(path, name)) ?? [path];
    const [inner] = entries?.filter((entry) => entry.isDirectory()) ?? [];
    if (inner && !inside.some((file) => isImageName(basename(file)))) {
      throw new InputError(`${path}: the folder holds no images of its own; give one inside it, such as ${inner.name}`);
    }
    if (inside.length === 0) throw new InputError(`${path}: the folder holds no files`);
    for (const file of inside) files.push(await openFile(file));
  }
  return files;
}

/** Call this once the inputs are open and before long work, so that a mistake shows at once. */
export async function checkOutput(path: string): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile()) throw new InputError(`${path}: it is there already, and is not a file`);
  if (existing && inputs.some(({ dev, ino }) => dev === existing.dev && ino === existing.ino)) {
    throw new InputError(`${path}: it is one of the inputs; choose another name for the output`);
  }
  await about(dirname(path), access(dirname(path), constants.W_OK));
}

/** Writes under a temporary name and then renames, so that `path` is either whole or untouched. */
export async function writeWhole(
  path: string,
  pieces: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<void> {
  await checkOutput(path);
  const target = await realpath(path).catch(() => path);
  const temporary = `${target}.${process.pid}.part`;
  const discard = (): void => rmSync(temporary, { force: true });
  process.once('exit', discard);
  try {
    await about(path, pipeline(pieces, createWriteStream(temporary, { flush: true })));
    await about(path, rename(temporary, target));
  } finally {
    process.off('exit', discard);
    discard();
  }
}
