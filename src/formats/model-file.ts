// A model as safetensors. docs/formats.md describes the layout.
import * as v from 'valibot';
import { countLayers, type DenseLayer, MAX_LEARNED_LAYERS, type Model, PARAMETERS_PER_LAYER } from '../core/model.ts';
import { PsfSchema } from '../core/psf-schema.ts';
import { nonNegative, positive, wholeNumber } from '../core/schemas.ts';
import type { NamedBlob } from '../core/stack.ts';
import { explain } from './explain.ts';
import { readBlob, refusal } from './read-blob.ts';
import { decodeSafetensors, encodeSafetensors, type Tensor } from './safetensors.ts';

const FORMAT = 'resolvent-model';
const VERSION = 1;
const MAX_BYTES = 256 * 2 ** 20;

const json = <T>(schema: v.GenericSchema<T>): v.GenericSchema<string, T> => v.pipe(v.string(), v.parseJson(), schema);

const MetadataSchema = v.object({
  method: v.picklist(['bd2n2', 'drnn']),
  psf: json(PsfSchema),
  noise: json(v.object({ sigma: positive, gain: nonNegative })),
  scale: json(positive),
  training: json(
    v.object({
      sources: v.nullable(
        v.object({ density: positive, brightness: positive, spread: nonNegative, onGrid: v.boolean() }),
      ),
      optimizer: v.picklist(['hessian-free', 'adam']),
      seed: wholeNumber(0),
      steps: wholeNumber(0),
      plannedSteps: wholeNumber(0),
      frames: wholeNumber(0),
      loss: v.nullable(nonNegative),
    }),
  ),
});

export function encodeModel(model: Model): Uint8Array<ArrayBuffer> {
  const { method, psf, noise, scale, training } = model;
  const fields = Object.entries({ version: VERSION, psf, noise, scale, training }).map(([name, value]) => [
    name,
    JSON.stringify(value),
  ]);
  const tensors = new Map<string, Tensor>();
  if (model.method === 'bd2n2') {
    const values = model.parameters;
    tensors.set('parameters', { shape: [countLayers(model), PARAMETERS_PER_LAYER], values });
  } else {
    for (const [l, { inputs, outputs, weight, bias, t }] of model.layers.entries()) {
      tensors.set(`layers.${l}.weight`, { shape: [outputs, inputs], values: weight });
      tensors.set(`layers.${l}.bias`, { shape: [outputs], values: bias });
      if (l < model.layers.length - 1) tensors.set(`layers.${l}.t`, { shape: [outputs], values: t });
    }
  }
  return encodeSafetensors({ metadata: { format: FORMAT, method, ...Object.fromEntries(fields) }, tensors });
}

export async function readModelFile(file: NamedBlob): Promise<Model> {
  if (file.size > MAX_BYTES)
    throw refusal(file, `it is larger than the ${MAX_BYTES / 2 ** 20} MiB that a model may be`);
  const bytes = await readBlob(file, 0, file.size);
  try {
    return decodeModel(bytes);
  } catch (error) {
    throw refusal(file, `cannot be used as a model: ${explain(error)}`);
  }
}

function decodeModel(bytes: Uint8Array): Model {
  const { metadata, tensors } = decodeSafetensors(bytes);
  if (metadata.format !== FORMAT)
    throw new Error('Resolvent did not write it, so its PSF, noise and scale are unknown');
  if (metadata.version !== String(VERSION)) {
    throw new Error(
      `its format is version ${metadata.version} and this Resolvent reads version ${VERSION}; update Resolvent`,
    );
  }
  const { method, ...trainedFor } = v.parse(MetadataSchema, metadata);
  const take = (name: string, ...lengths: (number | null)[]): Tensor => {
    const tensor = tensors.get(name);
    if (!tensor) throw new Error(`it has no tensor ${name}`);
    const { shape, values } = tensor;
    if (
      values.length === 0 ||
      shape.length !== lengths.length ||
      lengths.some((length, i) => (length ?? shape[i]) !== shape[i])
    ) {
      throw new Error(`${name} has the wrong shape, ${shape.join(' × ')}`);
    }
    if (!values.every(Number.isFinite)) throw new Error(`${name} holds values that are not finite`);
    return tensor;
  };

  if (method === 'bd2n2') {
    const { shape, values } = take('parameters', null, PARAMETERS_PER_LAYER);
    if (shape[0] > MAX_LEARNED_LAYERS)
      throw new Error(`it has ${shape[0]} layers, and the limit is ${MAX_LEARNED_LAYERS}`);
    return { method, scene: 'spikes', ...trainedFor, parameters: values };
  }
  const layers: DenseLayer[] = [];
  for (let l = 0, last = false; !last; l++) {
    const { shape, values: weight } = take(`layers.${l}.weight`, null, layers[l - 1]?.outputs ?? null);
    const [outputs, inputs] = shape;
    last = !tensors.has(`layers.${l}.t`) && !tensors.has(`layers.${l + 1}.weight`);
    const t = last ? new Float32Array(outputs) : take(`layers.${l}.t`, outputs).values;
    layers.push({ inputs, outputs, weight, bias: take(`layers.${l}.bias`, outputs).values, t });
  }
  const [patch, block] = [layers[0].inputs, layers[layers.length - 1].outputs].map(Math.sqrt);
  if (!Number.isInteger(block) || patch < block || (patch - block) % 2 !== 0)
    throw new Error('its patch and block are not squares with one centre');
  return { method, scene: 'spikes', ...trainedFor, layers };
}
