import { existsSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { GpuError } from '../core/errors.ts';
import { Gpu } from '../gpu/gpu.ts';
import { napWhileWaiting } from './calm-waiting.ts';

const LAVAPIPE_PREFIX = join(homedir(), '.cache', 'resolvent', 'lavapipe');

/** Vulkan drivers that run on the CPU, the faster first. */
const SOFTWARE_DRIVERS = [
  join(LAVAPIPE_PREFIX, 'share/vulkan/icd.d', `lvp_icd.${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}.json`),
  '/usr/lib/chromium/vk_swiftshader_icd.json',
  '/opt/google/chrome/vk_swiftshader_icd.json',
];

const GPU_DEVICE_FILES = ['/dev/dri/renderD128', '/dev/nvidiactl', '/dev/dxg'];

const HOW_TO_GET_ONE = `No WebGPU adapter was found. Install your GPU's driver or, on Linux, a software one:
  sudo apt-get install libvulkan1 && micromamba create -y -p ${LAVAPIPE_PREFIX} -c conda-forge mesa-lavapipe`;

/** The best adapter under Node: hardware, else lavapipe, else SwiftShader. VK_ICD_FILENAMES names one outright. */
export async function openGpu(options?: { defaultLimits?: boolean }): Promise<Gpu> {
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  // Mesa complains on standard error without it.
  process.env.XDG_RUNTIME_DIR ??= tmpdir();

  for (const driver of driversToTry()) {
    if (driver) process.env.VK_ICD_FILENAMES = driver;
    else delete process.env.VK_ICD_FILENAMES;
    const gpu = await Gpu.request(create([]), options);
    if (gpu?.adapter.software) napWhileWaiting();
    if (gpu) return gpu;
  }
  throw new GpuError(HOW_TO_GET_ONE);
}

/** `undefined` stands for the system's own drivers. */
function driversToTry(): (string | undefined)[] {
  if (process.env.VK_ICD_FILENAMES) return [process.env.VK_ICD_FILENAMES];
  const software = SOFTWARE_DRIVERS.filter(existsSync);
  // Trying the system's drivers loads libraries that lavapipe then cannot use, so they go first only with a GPU there.
  return GPU_DEVICE_FILES.some(existsSync) ? [undefined, ...software] : [...software, undefined];
}
