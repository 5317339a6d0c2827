// The checkpoint that `resolvent train` keeps beside its output until it has finished.
import { readFile, rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { InputError } from '../core/errors.ts';
import type { Checkpoint } from '../core/model.ts';
import { encodeModel, readCheckpointFile } from '../formats/model-file.ts';
import { writeWhole } from './files.ts';

export function checkpointPath(output: string): string {
  return `${output.replace(/\.safetensors$/, '')}.checkpoint.safetensors`;
}

/** It is not opened as an input, since inputs may not be written over. */
export async function loadCheckpoint(output: string): Promise<Checkpoint> {
  const path = checkpointPath(output);
  const bytes = await readFile(path).catch(() => {
    throw new InputError(`${path}: there is no checkpoint to resume from`);
  });
  return readCheckpointFile(new File([bytes], basename(path)));
}

export function saveCheckpoint(output: string, { model, state }: Checkpoint): Promise<void> {
  return writeWhole(checkpointPath(output), [encodeModel(model, state)]);
}

export function removeCheckpoint(output: string): Promise<void> {
  return rm(checkpointPath(output), { force: true });
}
