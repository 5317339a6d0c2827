// A model as safetensors. docs/formats.md describes the layout.
import * as v from 'valibot';
import { BAND_GROUPS } from '../core/bands.ts';
import {
  type AnyPsfModel,
  type Checkpoint,
  type DenseLayer,
  DRNN_OPTIMIZERS,
  LEARNED_METHODS,
  type LearnedMethod,
  MAX_LEARNED_LAYERS,
  type Model,
  PARAMETERS_PER_LAYER,
} from '../core/model.ts';
import { PsfSchema } from '../core/psf-schema.ts';
import { SCENE_KINDS, type SceneKind } from '../core/scene.ts';
import { nonNegative, positive, wholeNumber } from '../core/schemas.ts';
import type { NamedBlob } from '../core/stack.ts';
import { explain } from './explain.ts';
import { readBlob, refusal } from './read-blob.ts';
import { decodeSafetensors, encodeSafetensors, type Safetensors, type Tensor } from './safetensors.ts';

const FORMAT = 'resolvent-model';
const ANY_PSF_FORMAT = 'resolvent-any-psf-model';
const VERSION = 1;
const MAX_BYTES = 256 * 2 ** 20;

type Tensors = Safetensors['tensors'];
type Weights = { method: 'bd2n2'; parameters: Float32Array } | { method: 'drnn'; layers: DenseLayer[] };

const json = <T>(schema: v.GenericSchema<T>): v.GenericSchema<string, T> => v.pipe(v.string(), v.parseJson(), schema);

const MetadataSchema = v.object({
  method: v.picklist(LEARNED_METHODS),
  scene: v.optional(v.picklist(SCENE_KINDS), 'spikes'),
  psf: json(PsfSchema),
  noise: json(v.object({ sigma: positive, gain: nonNegative })),
  scale: json(positive),
  training: json(
    v.object({
      sources: v.nullable(
        v.object({ density: positive, brightness: positive, spread: nonNegative, onGrid: v.boolean() }),
      ),
      optimizer: v.picklist(['hessian-free', ...DRNN_OPTIMIZERS]),
      seed: wholeNumber(0),
      steps: wholeNumber(0),
      plannedSteps: wholeNumber(0),
      frames: wholeNumber(0),
      loss: v.nullable(nonNegative),
      batch: v.optional(wholeNumber(1)),
      rate: v.optional(positive),
    }),
  ),
});
const AnyPsfSchema = v.object({ method: v.picklist(LEARNED_METHODS), origin: v.string() });

/** With `state`, the file is a checkpoint, which opens as a model too. */
export function encodeModel(model: Model, state: Float32Array[] = []): Uint8Array<ArrayBuffer> {
  const { method, scene, psf, noise, scale, training } = model;
  const fields = Object.entries({ version: VERSION, psf, noise, scale, training }).map(([name, value]) => [
    name,
    JSON.stringify(value),
  ]);
  const tensors = tensorsOf(model);
  for (const [i, values] of state.entries()) tensors.set(`state.${i}`, { shape: [values.length], values });
  return encodeSafetensors({ metadata: { format: FORMAT, method, scene, ...Object.fromEntries(fields) }, tensors });
}

/** A DRNN's trunk loses nothing in float16. A folded network would, because its first layer inverts the blur. */
export function encodeAnyPsfModel(model: AnyPsfModel): Uint8Array<ArrayBuffer> {
  const { method, origin } = model;
  const metadata = { format: ANY_PSF_FORMAT, version: String(VERSION), method, origin };
  const tensors = tensorsOf(model);
  if (model.method === 'bd2n2' && model.noisy)
    tensors.set('noisy', { shape: [model.noisy.length], values: model.noisy });
  return encodeSafetensors({ metadata, tensors }, method === 'drnn' ? 'F16' : 'F32');
}

function tensorsOf(weights: Weights): Tensors {
  const tensors: Tensors = new Map();
  if (weights.method === 'bd2n2') {
    const values = weights.parameters;
    return tensors.set('parameters', { shape: [values.length / PARAMETERS_PER_LAYER, PARAMETERS_PER_LAYER], values });
  }
  for (const [l, { inputs, outputs, weight, bias, t }] of weights.layers.entries()) {
    tensors.set(`layers.${l}.weight`, { shape: [outputs, inputs], values: weight });
    tensors.set(`layers.${l}.bias`, { shape: [outputs], values: bias });
    if (l < weights.layers.length - 1) tensors.set(`layers.${l}.t`, { shape: [outputs], values: t });
  }
  return tensors;
}

export function readModelFile(file: NamedBlob): Promise<Model> {
  return readAs(file, 'a model', decodeModel);
}

export function readAnyPsfModelFile(file: NamedBlob): Promise<AnyPsfModel> {
  return readAs(file, 'an any-PSF model', decodeAnyPsfModel);
}

/** Only an any-PSF model has `origin`. */
export function readEitherModelFile(file: NamedBlob): Promise<Model | AnyPsfModel> {
  return readAs(file, 'a model', (contents) =>
    contents.metadata.format === ANY_PSF_FORMAT ? decodeAnyPsfModel(contents) : decodeModel(contents),
  );
}

export function readCheckpointFile(file: NamedBlob): Promise<Checkpoint> {
  return readAs(file, 'a checkpoint', (contents) => {
    const model = decodeModel(contents);
    const state: Float32Array[] = [];
    for (let i = 0; contents.tensors.has(`state.${i}`); i++)
      state.push(take(contents.tensors, `state.${i}`, null).values);
    if (model.method === 'drnn' && state.length === 0) throw new Error("it holds a model without the trainer's state");
    return { model, state };
  });
}

async function readAs<T>(file: NamedBlob, kind: string, decode: (contents: Safetensors) => T): Promise<T> {
  if (file.size > MAX_BYTES)
    throw refusal(file, `it is larger than the ${MAX_BYTES / 2 ** 20} MiB that a model may be`);
  const bytes = await readBlob(file, 0, file.size);
  try {
    const contents = decodeSafetensors(bytes);
    const { format, version } = contents.metadata;
    if (format !== FORMAT && format !== ANY_PSF_FORMAT)
      throw new Error('Resolvent did not write it, so its PSF, noise and scale are unknown');
    if (version !== String(VERSION))
      throw new Error(`its format is version ${version} and this Resolvent reads version ${VERSION}; update Resolvent`);
    return decode(contents);
  } catch (error) {
    throw refusal(file, `cannot be used as ${kind}: ${explain(error)}`);
  }
}

function decodeModel({ metadata, tensors }: Safetensors): Model {
  if (metadata.format !== FORMAT)
    throw new Error('it is an any-PSF model, and has yet to be adapted to a PSF, as `resolvent train --from` does');
  const { method, ...trainedFor } = v.parse(MetadataSchema, metadata);
  return { ...trainedFor, ...decodeWeights(method, trainedFor.scene, tensors) };
}

function decodeAnyPsfModel({ metadata, tensors }: Safetensors): AnyPsfModel {
  if (metadata.format !== ANY_PSF_FORMAT) throw new Error('it was trained for one PSF');
  const { method, origin } = v.parse(AnyPsfSchema, metadata);
  const weights = decodeWeights(method, 'image', tensors);
  if (weights.method === 'drnn' || !tensors.has('noisy')) return { origin, ...weights };
  return { origin, ...weights, noisy: take(tensors, 'noisy', weights.parameters.length).values };
}

function decodeWeights(method: LearnedMethod, scene: SceneKind, tensors: Tensors): Weights {
  if (method === 'drnn') return { method, layers: decodeDrnnLayers(tensors) };
  const { shape, values } = take(tensors, 'parameters', null, PARAMETERS_PER_LAYER);
  const layers = shape[0] / BAND_GROUPS[scene];
  if (!Number.isInteger(layers))
    throw new Error(`parameters has ${shape[0]} rows, and a layer takes ${BAND_GROUPS[scene]}`);
  if (layers > MAX_LEARNED_LAYERS) throw new Error(`it has ${layers} layers, and the limit is ${MAX_LEARNED_LAYERS}`);
  return { method, parameters: values };
}

/** Needs no metadata. Throws an error whose message is the cause alone. */
export function decodeDrnnLayers(tensors: Tensors): DenseLayer[] {
  const layers: DenseLayer[] = [];
  for (let l = 0, last = false; !last; l++) {
    const { shape, values: weight } = take(tensors, `layers.${l}.weight`, null, layers[l - 1]?.outputs ?? null);
    const [outputs, inputs] = shape;
    last = !tensors.has(`layers.${l}.t`) && !tensors.has(`layers.${l + 1}.weight`);
    const t = last ? new Float32Array(outputs) : take(tensors, `layers.${l}.t`, outputs).values;
    layers.push({ inputs, outputs, weight, bias: take(tensors, `layers.${l}.bias`, outputs).values, t });
  }
  const [patch, block] = [layers[0].inputs, layers[layers.length - 1].outputs].map(Math.sqrt);
  if (!Number.isInteger(block) || patch < block || (patch - block) % 2 !== 0)
    throw new Error('its patch and block are not squares with one centre');
  return layers;
}

/** A length of null may be any. */
function take(tensors: Tensors, name: string, ...lengths: (number | null)[]): Tensor {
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
}
