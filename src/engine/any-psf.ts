import type { AnyPsfModel, LearnedMethod, Model } from '../core/model.ts';
import type { NamedBlob } from '../core/stack.ts';
import { readAnyPsfModelFile } from '../formats/model-file.ts';
import type { Job } from '../gpu/job.ts';
import { ANY_PSF_DRNN_PATH, adaptDrnn, type ImageTarget } from '../methods/drnn/adapt.ts';
import { ANY_PSF_BD2N2_PATH, adaptBd2n2 } from '../methods/unrolled/train-on-pictures.ts';

/** Opens a file that ships in `public`. */
export type OpenAsset = (path: string) => Promise<NamedBlob>;

export async function readShippedModel(method: LearnedMethod, asset: OpenAsset): Promise<AnyPsfModel> {
  return readAnyPsfModelFile(await asset(method === 'drnn' ? ANY_PSF_DRNN_PATH : ANY_PSF_BD2N2_PATH));
}

/** A network for this PSF and noise, without training. `layers` is for BD²N². */
export async function adapted(job: Job, model: AnyPsfModel, target: ImageTarget, layers: number): Promise<Model> {
  return model.method === 'drnn' ? adaptDrnn(job, model, target) : adaptBd2n2(model, target, layers);
}
