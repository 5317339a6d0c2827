import { InputError } from '../core/errors.ts';

type Bytes = Uint8Array | string;

/**
 * Streams to a file of any length. The browser writes to a temporary file and puts it in place at the end, so the
 * target is whole or untouched. Strings are written as UTF-8.
 */
export async function writeFile(
  target: FileSystemFileHandle,
  pieces: AsyncIterable<Bytes> | Iterable<Bytes>,
): Promise<void> {
  let file: FileSystemWritableFileStream | undefined;
  try {
    // It is opened only once the source has begun, which may take long or be cancelled.
    for await (const piece of pieces) {
      file ??= await target.createWritable();
      await file.write(piece as Uint8Array<ArrayBuffer> | string);
    }
    file ??= await target.createWritable();
    await file.close();
  } catch (error) {
    await file?.abort().catch(() => undefined);
    if (!(error instanceof DOMException)) throw error;
    throw new InputError(CAUSES[error.name] ?? error.message, { cause: error });
  }
}

const CAUSES: Record<string, string> = {
  QuotaExceededError: 'The disk, or the share of it that the browser allows this page, is full.',
  NotFoundError: 'The folder that it was to be saved in is gone.',
  NotAllowedError: 'The browser was not allowed to write there.',
  NoModificationAllowedError: 'The file is read-only, or another program is using it.',
};
