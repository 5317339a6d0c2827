import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect } from '@playwright/test';
import { App, test } from './app.ts';
import { projectFile } from './files.ts';

/** Another origin, on this machine, that notes what reaches it. */
async function listener() {
  const reached = [];
  const server = createServer((request, response) => {
    reached.push(request.url);
    response.writeHead(200, { 'access-control-allow-origin': '*', 'content-type': 'text/javascript' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return { reached, origin: `http://127.0.0.1:${server.address().port}`, close };
}

/** Runs in the page or in a worker. */
async function askFor(url) {
  const ended = (target) =>
    new Promise((resolve) => {
      for (const type of ['load', 'error', 'close']) target.addEventListener(type, resolve);
    });
  const ways = [
    () => fetch(`${url}/fetch`, { method: 'POST', body: 'pixels', mode: 'no-cors' }),
    () => import(`${url}/import`),
    () => ended(new WebSocket(`${url.replace('http', 'ws')}/socket`)),
    () => ended(Object.assign(new Image(), { src: `${url}/image` })),
  ];
  await Promise.allSettled(ways.map(async (way) => way()));
}

/** What reaches the other origin. A picture this large is decoded on a thread of its own. */
async function askFromEverywhere(page) {
  const { reached, origin, close } = await listener();
  try {
    await page.goto('/');
    await new App(page).drop(projectFile('public/pictures/chelsea.png'));
    await expect(page.getByRole('heading', { name: 'chelsea.png' })).toBeVisible();
    await page.evaluate(askFor, `${origin}/page`);
    for (const worker of page.workers())
      await worker.evaluate(askFor, `${origin}/${await worker.evaluate(() => name)}`);
    return reached;
  } finally {
    close();
  }
}

test('neither the page nor its workers can reach another origin', async ({ page }) => {
  expect(await askFromEverywhere(page)).toEqual([]);
});

test.describe('with the policy switched off', () => {
  test.use({ bypassCSP: true });

  test('each of those requests arrives, so it is the policy that stops them', async ({ page }) => {
    const ways = ['page', 'engine', 'decoder'].flatMap((from) =>
      ['fetch', 'import', 'socket'].map((way) => `/${from}/${way}`),
    );
    expect(await askFromEverywhere(page)).toEqual(expect.arrayContaining([...ways, '/page/image']));
  });
});
