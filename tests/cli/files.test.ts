import * as fs from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { beforeEach, expect, test, vi } from 'vitest';
import { openFiles, writeWhole } from '../../src/cli/files.ts';
import { openStack } from '../../src/formats/open-stack.ts';
import { FIXTURES } from '../formats/blobs.ts';

vi.mock('node:fs', { spy: true });

let folder = '';
beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), 'resolvent-'));
  return () => fs.rmSync(folder, { recursive: true });
});

// This comes first: a later file may get the inode of an input that was deleted.
test('a full disk is named, and leaves the old output and nothing else', async () => {
  const path = join(folder, 'out.tif');
  fs.writeFileSync(path, 'old');
  vi.mocked(fs.createWriteStream).mockImplementationOnce((temporary) => {
    fs.writeFileSync(temporary, 'part');
    return new Writable({
      write: (_, __, done) => done(Object.assign(new Error(), { errno: -constants.errno.ENOSPC })),
    });
  });
  await expect(writeWhole(path, [new Uint8Array(9)])).rejects.toThrow(`${path}: no space left on device`);
  expect([fs.readdirSync(folder), fs.readFileSync(path, 'utf8')]).toEqual([['out.tif'], 'old']);
});

test.each([
  ['rewritten at the same length', (path) => fs.writeFileSync(path, fs.readFileSync(path).reverse())],
  ['cut short', (path) => fs.truncateSync(path, 100)],
  ['deleted', (path) => fs.rmSync(path)],
])('a file that was %s after it was opened is named', async (_, change) => {
  const path = join(folder, 'a.tif');
  fs.copyFileSync(join(FIXTURES, 'made/u16_le.tif'), path);
  fs.utimesSync(path, 1e9, 1e9);
  const stack = await openStack(await openFiles([path]));
  await stack.indexed;
  change(path);
  await expect(stack.read({ channel: 0, position: 0 }, 0, 1)).rejects.toThrow(/^a.tif: .*changed, moved or deleted/);
});

test('a folder of folders points to one of them', async () => {
  fs.mkdirSync(join(folder, 'Pos0'));
  fs.writeFileSync(join(folder, 'comments.txt'), '');
  await expect(openFiles([folder])).rejects.toThrow(/no images of its own; give one inside it, such as Pos0/);
});
