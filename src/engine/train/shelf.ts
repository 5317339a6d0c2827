import { InputError } from '../../core/errors.ts';
import { countLayers, type Model } from '../../core/model.ts';
import { describePsf } from '../../core/psf.ts';
import type { NamedBlob } from '../../core/stack.ts';
import { encodeModel, readModelFile } from '../../formats/model-file.ts';
import type { ShelfEntry } from './api.ts';

/** Where the shelf outlives the page; the host supplies it. Nothing leaves it unless the user says so. */
export interface ShelfStore {
  entries(): Promise<ShelfEntry[]>;
  file(id: string): Promise<Uint8Array<ArrayBuffer> | undefined>;
  /** Both or neither. Without a file, only the entry changes. */
  put(entry: ShelfEntry, file?: Uint8Array<ArrayBuffer>): Promise<void>;
  remove(id: string): Promise<void>;
}

const MOST_NAME_LENGTH = 120;

/** The user's models. */
export class Shelf {
  constructor(private readonly store: ShelfStore) {}

  async entries(): Promise<ShelfEntry[]> {
    return (await this.store.entries()).sort((a, b) => b.savedAt - a.savedAt);
  }

  async add(model: Model, name: string, data: string): Promise<ShelfEntry> {
    const file = encodeModel(model);
    const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', file));
    const id = Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
    const entries = await this.store.entries();
    const known = entries.find((entry) => entry.id === id);
    if (known) return known;
    const { method, scene, psf, noise, training } = model;
    const entry = {
      id,
      name: unlike(entries, name.slice(0, MOST_NAME_LENGTH)),
      savedAt: Date.now(),
      bytes: file.length,
      method,
      scene,
      psf: describePsf(psf),
      size: sizeOf(model),
      data,
      noise: noise.sigma,
      steps: training.steps,
      plannedSteps: training.plannedSteps,
    };
    await this.store.put(entry, file);
    return entry;
  }

  async addFile(file: NamedBlob): Promise<ShelfEntry> {
    const model = await readModelFile(file);
    const { sources, frames } = model.training;
    const noun = model.scene === 'image' ? 'pictures' : sources ? 'simulated frames' : 'pairs of frames';
    const name = file.name.replace(/\.safetensors$/i, '') || 'Model';
    return this.add(model, name, frames > 0 ? `${frames} ${noun}` : 'no data of its own');
  }

  async file(id: string): Promise<Uint8Array<ArrayBuffer>> {
    return (await this.store.file(id)) ?? gone();
  }

  async rename(id: string, name: string): Promise<void> {
    if (!name.trim()) throw new InputError('A model needs a name.');
    const entry = (await this.store.entries()).find((one) => one.id === id) ?? gone();
    await this.store.put({ ...entry, name: name.trim().slice(0, MOST_NAME_LENGTH) });
  }

  remove(id: string): Promise<void> {
    return this.store.remove(id);
  }
}

function gone(): never {
  throw new InputError('That model is no longer on the shelf. It may have been deleted in another tab.');
}

function unlike(entries: ShelfEntry[], wanted: string): string {
  const taken = new Set(entries.map(({ name }) => name));
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${wanted} (${count})`;
  return name;
}

function sizeOf(model: Model): string {
  if (model.method === 'bd2n2') return `${countLayers(model)} layers`;
  return [model.layers[0].inputs, ...model.layers.map(({ outputs }) => outputs)].join('-');
}
