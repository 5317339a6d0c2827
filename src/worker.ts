// The browser's host for the engine: the one owner of the GPU device.
import { expose, proxy, transfer } from 'comlink';
import { canvasSurface } from './browser/canvas-surface.ts';
import { learnHost } from './browser/learn-host.ts';
import { localizeHost } from './browser/localize-host.ts';
import { indexedDbCache } from './browser/model-cache.ts';
import { trainHost } from './browser/train-host.ts';
import { unrollHost } from './browser/unroll-host.ts';
import { importedPsf } from './core/psf-import.ts';
import type { EngineApi, WorkspaceApis } from './engine/api.ts';
import { Engine } from './engine/engine.ts';
import { encodeSettings, readSettingsFile } from './formats/settings-file.ts';
import { Gpu } from './gpu/gpu.ts';

let engine: Engine<ImageBitmap>;

const api: EngineApi = {
  async start(emit, baseUrl) {
    const gpu = navigator.gpu && (await Gpu.request(navigator.gpu));
    if (!gpu) return null;
    engine = new Engine(gpu, {
      surface: canvasSurface(gpu.device, navigator.gpu.getPreferredCanvasFormat()),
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
  async exportStack(request, target) {
    // The browser writes to a temporary file, and puts it in place on `close`.
    // It is opened only once the engine knows the export's id, so that an early `cancel` is not lost.
    let file: FileSystemWritableFileStream | undefined;
    try {
      await engine.exportStack(request, async (bytes) => {
        file ??= await target.createWritable();
        await file.write(bytes as Uint8Array<ArrayBuffer>);
      });
      await file?.close();
    } catch (error) {
      await file?.abort().catch(() => undefined);
      throw error;
    }
  },
  cancel: async (id) => engine.cancel(id),
  tune: (method, settings, pictures) => engine.tune(method, settings, pictures),
  stopTuning: (method) => engine.stopTuning(method),
  dictionary: (settings) => engine.dictionary(settings),
  saveModel: (method, settings) => engine.saveModel(method, settings),
  saveSettings: async (settings) => encodeSettings(settings),
};

expose(api);
