// One numbered trial: a damaged copy of a fixture must be read soundly, or be refused in one line that names it.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError } from '../../src/core/errors.ts';
import { seededRandom } from '../../src/core/random.ts';
import { DEFAULT_SETTINGS } from '../../src/core/settings.ts';
import { encodeModel, readModelFile } from '../../src/formats/model-file.ts';
import { openStack } from '../../src/formats/open-stack.ts';
import { readPsfFile } from '../../src/formats/psf-file.ts';
import { encodeSettings, readSettingsFile } from '../../src/formats/settings-file.ts';
import { readLocalizationsCsv } from '../../src/formats/table/read-csv.ts';
import { blobOf, bytesOf } from '../formats/blobs.ts';
import { fluoViewFile, lsmFile } from '../formats/build-scans.ts';
import { buildTiff, flatPage } from '../formats/build-tiff.ts';
import { BINARY, inHeader, pick, TEXT } from './mutate.ts';

/** The words of a fault in the reader, which a refusal must not pass off as the file's. */
const OWN_FAULT =
  /cannot read prop|is not (a function|iterable|defined)|invalid (typed )?array|call stack|out of bounds|undefined:/i;

/** Each case is the files that are opened together. */
function casesIn(folder: string, named = /./) {
  const path = join(import.meta.dirname, '../fixtures', folder);
  const names = readdirSync(path).filter((name) => named.test(name));
  return names
    .sort()
    .map((name) =>
      name.includes('.') ? [{ name, bytes: readFileSync(join(path, name)) }] : casesIn(join(folder, name)).flat(),
    );
}

const built = (...files) => Promise.all(files.map(async (file) => ({ name: file.name, bytes: await bytesOf(file) })));
const typed = (name: string, ...texts: string[]) => texts.map((text) => [{ name, bytes: Buffer.from(text) }]);
const placed = (i) =>
  flatPage(i, { 51123: JSON.stringify({ Axes: { channel: i % 2, time: i >> 1 }, PixelSizeUm: 0.1 }) });

async function checkStack(files) {
  const stack = await openStack(files);
  const { width, height, frames, depth, channels, positions, pixelSizeNm } = await stack.indexed;
  assert(frames > 0 && frames % depth === 0 && (pixelSizeNm === null || pixelSizeNm > 0));
  const values = await stack.read({ channel: channels - 1, position: positions - 1 }, 0, frames);
  assert.equal(values.length, width * height * frames);
}

const TARGETS = {
  TIFF: {
    share: 10,
    mutations: BINARY,
    cases: [
      ...casesIn('tiff/made'),
      ...casesIn('tiff/bad'),
      await built(lsmFile({ compressed: true })),
      await built(fluoViewFile()),
      await built(buildTiff('NDTiffStack.tif', [0, 1, 2, 3].map(placed))),
      await built(...['z0_ch0', 'z0_ch1', 'z1_ch0', 'z1_ch1'].map((name) => buildTiff(`${name}.tif`, [flatPage(1)]))),
    ],
    check: checkStack,
  },
  model: {
    share: 3,
    mutations: [...BINARY, ...Array(BINARY.length).fill(inHeader)],
    cases: casesIn('stored', /safetensors$/),
    async check([file]) {
      const saved = encodeModel(await readModelFile(file));
      assert.deepEqual(encodeModel(await readModelFile(blobOf('saved', saved))), saved);
    },
  },
  table: {
    share: 4,
    mutations: TEXT,
    cases: typed(
      'table.csv',
      '"id","frame","x [nm]","y [nm]","intensity [photon]","detections"\n1,1,10.5,20.25,900,1\n2,2,1e3,7,NaN,3\n',
      '\ufeffTruth\r\n\r\nFrame;X (px);Y (px);Note\r\n0;1,5;2,25;"a;b"\r\n1;1.234,5;7;\r\n',
      '# made by hand\nframe\txnano\tynano\n1\t5\t6\n2\t7.5\t8\n',
    ),
    async check([file]) {
      const { table } = await readLocalizationsCsv(file, 100);
      for (const name of ['x', 'y']) assert(table[name].subarray(0, table.count).every(Number.isFinite));
      assert(table.frame.subarray(0, table.count).every((frame) => frame <= 4e6));
    },
  },
  picture: { share: 1, mutations: BINARY, cases: casesIn('pictures', /^[^n].*\.(png|jpg)$/), check: checkStack },
  PSF: {
    share: 1,
    mutations: TEXT,
    cases: typed('psf.txt', '# bead\n1 2 1\n2 4.5 2\n1 2 1\n', 'PSF\r\n0,1;0,2;0,1\r\n"0,2";1e0;0,2\r\n'),
    async check([file]) {
      const { width, height, values } = await readPsfFile(file);
      assert(values.length === width * height && values.length > 0 && values.every(Number.isFinite));
    },
  },
  settings: {
    share: 1,
    mutations: TEXT,
    cases: [...casesIn('stored', /json$/), ...typed('settings.json', encodeSettings(DEFAULT_SETTINGS))],
    async check([file]) {
      const saved = encodeSettings(await readSettingsFile(file));
      assert.equal(encodeSettings(await readSettingsFile(blobOf('saved', saved))), saved);
    },
  },
};

const TURNS = Object.entries(TARGETS).flatMap(([parser, { share }]) => Array(share).fill(parser));

/** Throws on a failure. The number alone decides the trial. */
export async function trial(number: number): Promise<{ parser: string; outcome: 'read' | 'refused' }> {
  const random = seededRandom(number);
  const parser = TURNS[number % TURNS.length];
  const { cases, mutations, check } = TARGETS[parser];
  const files = pick(cases, random).map(({ name, bytes }) => ({ name: basename(name), bytes: Buffer.from(bytes) }));
  for (let edits = pick([1, 1, 2, 3, 6], random); edits > 0; edits--) {
    const file = pick(files, random);
    file.bytes = pick(mutations, random)(file.bytes, random);
  }
  try {
    await check(files.map(({ name, bytes }) => blobOf(name, bytes)));
    return { parser, outcome: 'read' };
  } catch (error) {
    const named = files.some(({ name }) => error.message.startsWith(`${name}: `));
    if (error instanceof InputError && named && !/\n/.test(error.message) && !OWN_FAULT.test(error.message)) {
      return { parser, outcome: 'refused' };
    }
    throw new Error(`Trial ${number}, on ${files[0].name}: ${error.message}`, { cause: error });
  }
}
