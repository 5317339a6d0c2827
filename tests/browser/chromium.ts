// Finds the system's Chromium, and the flags that give it the best WebGPU adapter on this machine.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chromium } from '@playwright/test';

const ON_PATH = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

const INSTALL: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'brew install --cask google-chrome',
  win32: 'winget install Google.Chrome',
};

const HARDWARE_FLAGS = [
  '--enable-unsafe-webgpu',
  '--ignore-gpu-blocklist',
  '--enable-gpu',
  ...(process.platform === 'linux'
    ? ['--enable-features=Vulkan', '--use-angle=vulkan', '--disable-vulkan-surface']
    : []),
];

/** Chromium does not take lavapipe as an adapter. With fewer flags than these, the first canvas loses the device. */
const SWIFTSHADER_FLAGS = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
];

const LINUX_GPU_DEVICES = ['/dev/dri', '/dev/nvidiactl'];
/** With the hardware flags and no Vulkan driver, `requestAdapter` never answers. */
const PROBE_MS = 20_000;

/** For Playwright's `chromium.launch`. May start the browser once, to see which adapters it has. */
export async function chromiumLaunchOptions(): Promise<{ executablePath: string; args: string[] }> {
  const executablePath = findChromium();
  return { executablePath, args: (await hasHardwareAdapter(executablePath)) ? HARDWARE_FLAGS : SWIFTSHADER_FLAGS };
}

function findChromium(): string {
  const { RESOLVENT_CHROMIUM, PATH = '', PROGRAMFILES, LOCALAPPDATA, 'PROGRAMFILES(X86)': programs32 } = process.env;
  if (RESOLVENT_CHROMIUM) {
    if (existsSync(RESOLVENT_CHROMIUM)) return RESOLVENT_CHROMIUM;
    throw new Error(`RESOLVENT_CHROMIUM is ${RESOLVENT_CHROMIUM}, and there is no such file.`);
  }
  const found = [
    ...ON_PATH.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name))),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    ...[PROGRAMFILES, programs32, LOCALAPPDATA].flatMap((root) =>
      root ? join(root, 'Google/Chrome/Application/chrome.exe') : [],
    ),
  ].find(existsSync);
  if (found) return found;
  const command = INSTALL[process.platform] ?? 'sudo apt-get install chromium';
  throw new Error(
    `No Chromium or Chrome was found. Install one with\n\n  ${command}\n\nor set RESOLVENT_CHROMIUM to its executable.`,
  );
}

async function hasHardwareAdapter(executablePath: string): Promise<boolean> {
  if (process.platform === 'linux' && !LINUX_GPU_DEVICES.some(existsSync)) return false;
  const browser = await chromium.launch({ executablePath, args: HARDWARE_FLAGS });
  try {
    const page = await browser.newPage();
    // WebGPU needs a secure page. This one is answered here, without a request.
    await page.route('**', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
    await page.goto('http://localhost/');
    const answer = page.evaluate(async () => {
      // The first answer can be null while the GPU process starts.
      const adapter = (await navigator.gpu?.requestAdapter()) ?? (await navigator.gpu?.requestAdapter());
      return adapter ? !adapter.info.isFallbackAdapter : false;
    });
    return await Promise.race([answer, setTimeout(PROBE_MS, false, { ref: false })]);
  } finally {
    await browser.close();
  }
}
