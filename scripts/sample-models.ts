// Trains the models that ship with the samples, exactly as the app would.
import { mkdir, writeFile } from 'node:fs/promises';
import { openGpu } from '../src/cli/adapter.ts';
import { LEARNED_METHODS } from '../src/core/model.ts';
import type { SampleId } from '../src/engine/api.ts';
import { Dataset } from '../src/engine/dataset.ts';
import { MOVIE_SAMPLES, sampleModelPath } from '../src/engine/samples.ts';
import { requestFor, train } from '../src/engine/training.ts';
import { encodeModel } from '../src/formats/model-file.ts';
import { Job } from '../src/gpu/job.ts';
import { simulatedSource } from '../src/simulate/movies.ts';

const gpu = await openGpu();
await mkdir('public/models', { recursive: true });
for (const [id, { name, spec, settings }] of Object.entries(MOVIE_SAMPLES)) {
  const problem = await new Dataset(simulatedSource(name, spec, 'observed')).problem(settings);
  if (problem.kind !== 'spikes') throw new Error(`${name} was taken for an image.`);
  for (const method of LEARNED_METHODS) {
    const path = `public/${sampleModelPath(id as SampleId, method)}`;
    await writeFile(path, encodeModel(await train(new Job(gpu), requestFor(method, problem))));
    console.log(`${path}, on ${gpu.adapter.name}`);
  }
}
gpu.dispose();
