import type { Model } from '../core/model.ts';
import { METHOD_NAMES } from '../core/settings.ts';
import { significant } from '../core/statistics.ts';
import { type TrainingOptions, type TrainingRequest, train } from '../engine/training.ts';
import { Job } from '../gpu/job.ts';
import { GpuKeeper } from '../gpu/keeper.ts';
import { openGpu } from './adapter.ts';
import { say, withProgress } from './report.ts';

/** The job has successors, for the parts of `work` that can go on after the device fails. */
export async function withJob<T>(work: (job: Job) => Promise<T>): Promise<T> {
  const gpu = await openGpu();
  say(`Adapter     ${gpu.adapter.name}${gpu.adapter.software ? ' (software, so slow)' : ''}`);
  const keeper = new GpuKeeper(gpu, { replaced: (_, { message }) => say(`Recovered   ${message.split('\n')[0]}`) });
  try {
    return await work(new Job(gpu, { keeper }));
  } finally {
    keeper.dispose();
  }
}

export async function trainInView(job: Job, request: TrainingRequest, options: TrainingOptions = {}): Promise<Model> {
  const name = METHOD_NAMES[request.method];
  let { from } = options;
  const model = await withProgress(`Training ${name}`, (update) => {
    const onProgress = (model: Model): void => {
      from = model;
      update(model.training.steps, model.training.plannedSteps);
    };
    return job.retrying((job) => train(job, request, { ...options, from, onProgress }));
  });
  const { steps, frames, sources, loss } = model.training;
  const data = `${frames} ${sources ? 'simulated frames' : 'tiles of your pairs'}`;
  say(`Trained     ${name}: ${steps} steps on ${data}, to a loss of ${significant(loss ?? Number.NaN)}`);
  return model;
}
