import type { ReactNode } from 'react';

export function NoWebGpu(): ReactNode {
  return (
    <main className="page">
      <h1>Resolvent needs WebGPU</h1>
      <p>
        It computes on your own graphics card.{' '}
        {isSecureContext
          ? 'This browser did not offer one.'
          : 'Browsers offer that only to secure pages, and this page came over plain HTTP.'}
      </p>
      <h2>Use HTTPS or localhost</h2>
      <p>
        The address must begin with <code>https://</code> or <code>http://localhost</code>. If the app runs on another
        machine, forward its port: <code>ssh -L 5173:localhost:5173 HOST</code>.
      </p>
      <h2>Use a browser that has WebGPU</h2>
      <p>
        Take a current Chrome or Edge, with graphics acceleration switched on in its settings. Recent versions of Safari
        and Firefox have WebGPU on some systems too.
      </p>
      <h2>On Linux, switch it on</h2>
      <p>
        Install your card's Vulkan driver, and start Chrome with{' '}
        <code>--enable-unsafe-webgpu --enable-features=Vulkan</code>. The page <code>chrome://gpu</code> should then
        list WebGPU as hardware accelerated.
      </p>
      <h2>Or use the command line</h2>
      <p>
        The same engine runs without a browser:{' '}
        <code>resolvent deconvolve stack.tif -o restored.tif --method bd2n2</code>
      </p>
    </main>
  );
}
