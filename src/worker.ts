// The browser's host for the engine: the one owner of the GPU device.
import { expose, proxy, transfer } from 'comlink';
import { canvasSurface } from './browser/canvas-surface.ts';
import { decoderThreads } from './browser/decoder-threads.ts';
import { learnHost } from './browser/learn-host.ts';
import { holdLifeLock } from './browser/life-lock.ts';
import { localizeHost } from './browser/localize-host.ts';
import { indexedDbCache } from './browser/model-cache.ts';
import { trainHost } from './browser/train-host.ts';
import { unrollHost } from './browser/unroll-host.ts';
import { writeFile } from './browser/write-file.ts';
import { importedPsf } from './core/psf-import.ts';
import type { EngineApi, WorkspaceApis } from './engine/api.ts';
import { Engine } from './engine/engine.ts';
import { useDecoders } from './formats/decoders.ts';
import { encodeSettings, readSettingsFile } from './formats/settings-file.ts';
import { Gpu } from './gpu/gpu.ts';

useDecoders(decoderThreads());

let engine: Engine<ImageBitmap>;

const api: EngineApi = {
  async start(emit, baseUrl) {
    const gpu = navigator.gpu && (await Gpu.request(navigator.gpu));
    if (!gpu) return null;
    const surfaceFor = ({ device }: Gpu) => canvasSurface(device, navigator.gpu.getPreferredCanvasFormat());
    engine = new Engine(gpu, {
      surface: surfaceFor(gpu),
      surfaceFor,
      cache: indexedDbCache(),
      asset: async (path) => new File([await (await fetch(new URL(path, baseUrl))).blob()], path.replace(/.*\//, '')),
      emit,
    });
    Object.assign(api, {
      localize: proxy(localizeHost(engine)),
      unroll: proxy(unrollHost(engine)),
      train: proxy(trainHost(engine)),
      learn: proxy(learnHost(engine)),
    } satisfies WorkspaceApis);
    return gpu.adapter;
  },
  lifeLock: holdLifeLock,
  open: (files) => engine.open(files),
  openSample: (id) => engine.openSample(id),
  openTruth: (files) => engine.openTruth(files),
  openModel: (file) => engine.openModel(file),
  closeModel: async (method) => engine.closeModel(method),
  async readPsf(file) {
    const { readPsfFile } = await import('./formats/psf-file.ts');
    return importedPsf(await readPsfFile(file), file.name);
  },
  readSettings: readSettingsFile,
  async render(request) {
    const rendered = await engine.render(request);
    return transfer(
      rendered,
      rendered.panels.flatMap(({ picture }) => picture ?? []),
    );
  },
  probe: (points) => engine.probe(points),
  exportStack: (request, target) => engine.exportStack(request, (pieces) => writeFile(target, pieces)),
  cancel: async (id) => engine.cancel(id),
  tune: (method, settings, pictures) => engine.tune(method, settings, pictures),
  stopTuning: (method) => engine.stopTuning(method),
  dictionary: (settings) => engine.dictionary(settings),
  saveModel: (method, settings) => engine.saveModel(method, settings),
  saveSettings: async (settings) => encodeSettings(settings),
};

expose(api);
