import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { InputError } from '../../src/core/errors.ts';
import { allocateLocalizations } from '../../src/core/localizations.ts';
import { encodePicassoHdf5, encodePicassoYaml } from '../../src/formats/table/picasso.ts';
import { readLocalizationsCsv } from '../../src/formats/table/read-csv.ts';
import { writeDriftCsv, writeThunderstormCsv } from '../../src/formats/table/write-csv.ts';
import { tableOf } from '../localize/tables.ts';
import { blobOf } from './blobs.ts';

const textOf = (chunks) => Buffer.concat([...chunks]).toString();
const read = (text, pixelSizeNm?) => readLocalizationsCsv(blobOf('t.csv', text), pixelSizeNm);
const HEADER =
  '"id","frame","x [nm]","y [nm]","sigma [nm]","intensity [photon]","offset [photon]","bkgstd [photon]","uncertainty_xy [nm]"';

const TABLE = tableOf({
  frame: [0, 9],
  x: [1234.5, 99.999],
  y: [0.05, -7.25],
  sigma: [120, NaN],
  intensity: [3000, 2 ** 40],
  offset: [-0.001, 10],
  bkgstd: [1, 2],
  uncertainty: [8.126, 25],
});

describe('writing CSV', () => {
  test("has ThunderSTORM's columns, and frames from 1", () => {
    expect(textOf(writeThunderstormCsv(TABLE)).split('\n')).toEqual([
      HEADER,
      '1,1,1234.50,0.05,120.00,3000.00,0.00,1.00,8.13',
      '2,10,100.00,-7.25,NaN,1099511627776,10.00,2.00,25.00',
      '',
    ]);
    expect(textOf(writeThunderstormCsv([]))).toBe(`${HEADER}\n`);
  });

  test('numbers rows across batches, and adds detections', () => {
    const batch = tableOf({ x: [1], detections: [12] });
    expect(textOf(writeThunderstormCsv([batch, batch]))).toMatch(/,"detections"\n1,.*,12\n2,.*,12\n$/);
  });

  test('of drift', () => {
    const drift = { x: Float32Array.of(0, 1.5), y: Float32Array.of(0, -2) };
    expect(textOf(writeDriftCsv(drift))).toBe('"frame","x [nm]","y [nm]"\n1,0.00,0.00\n2,1.50,-2.00\n');
  });
});

describe('reading CSV', () => {
  test.each([
    ['commas', 'frame,x [nm],y [nm]\n2,1250.5,300\n1,50,75.25'],
    ['BOM, CRLF and blank rows', '\ufeff"frame","x [nm]","y [nm]"\r\n\r\n2,1250.5,300\r\n,,\r\n1,50,75.25\r\n'],
    ['semicolons and decimal commas', 'Cell 3, "fixed"\nFRAME;X (nm);Y (nm)\n2;1.250,5;300\n1;50;75,25\n'],
    ['quoted decimal commas', 'frame,x [nm],y [nm]\n2,"1250,500",300\n1,50,"75,250"\n'],
    ['tabs', 'y_nm\tnote\tx_nm\tFrame\r300\t"a\nb"\t1250.5\t2.0\r75.25\t\t50\t1\r'],
    ['spaces and comments', 'frame x_nm y_nm\n# first\n2 1.2505e3 300\n1 50 75.25\n'],
    ["the challenge's", 'Ground-truth,frame,xnano,ynano,znano\n1, 2, 1250.5, 300, 0\n2, 1, 50, 75.25, 0\n'],
    ["R's, with quoted names and semicolons", '"frame";"x [nm]";"y [nm]"\n2;1250,5;300\n1;50;75,25\n'],
    ['quoted names and tabs', '"frame"\t"x [nm]"\t"y [nm]"\n2\t1250.5\t300\n1\t50\t75.25\n'],
    ['quoted names and spaces', '"frame" "x [nm]" "y [nm]"\n2 1250.5 300\n1 50 75.25\n'],
    ['a code fence', '```csv\nframe,x [nm],y [nm]\n2,1250.5,300\n1,50,75.25\n```\n'],
    ['pixels', 'frame,x [px],y [px]\n2,25.01,6\n1,1,1.505\n'],
    ['microns', 'frame,x [µm],y [um]\n2,1.2505,0.3\n1,0.05,0.07525\n'],
    ['both pixels and nm', 'frame,x_pix,y_pix,x_nm,y_nm\n2,0,0,1250.5,300\n1,0,0,50,75.25\n'],
  ])('%s', async (_, text) => {
    const { table, notices } = await read(text, 50);
    expect([...table.frame, ...table.x, ...table.y]).toEqual([0, 1, 50, 1250.5, 75.25, 300]);
    expect([table.sigma[0], notices]).toEqual([NaN, []]);
  });

  test('says what it assumed or left out', async () => {
    const { table, notices } = await read('frame,x [nm],y [nm],uncertainty [nm],intensity [ADU]\n0,1,2,3,4\n1,1,2,,4');
    expect([...table.frame, ...table.uncertainty, table.intensity[0]]).toEqual([0, 1, 3, NaN, NaN]);
    expect(notices.join()).toMatch(/"intensity \[ADU\]" was left out.*counted from 0/);
  });

  test.each([
    ['', 'the file is empty'],
    ['id,frame,x [nm],y [nm]\n1,1,2,3\nTotal,1,2,3', 'line 3 is labelled "Total"'],
    ['1,2,3\n', 'no line names its columns'],
    ['f\0r\0', 'not UTF-8'],
    ['x [nm],y [nm]\n1,2', 'no column named "frame"'],
    ['frame,x,y\n1,2,3', '"x" has no unit'],
    ['frame,x [px],y [px]\n1,2,3', 'give the pixel size'],
    ['frame,x [nm],xnano,y [nm]\n1,2,3,4', 'both "x [nm]" and "xnano"'],
    ['frame,x [nm],y [nm]\n1,2,5,3,5', 'line 2 has 5 values, but the header has 3; with decimal commas'],
    ['frame,x [nm],y [nm]\n1,2,3\n1,2', 'line 3 has 2 values'],
    ['frame,x [nm],y [nm]\n1,0x10,3', 'line 2 has "0x10" under "x [nm]"'],
    ['frame,x [nm],y [nm]\n1,2,1e99', 'line 2 has "1e99"'],
    ['frame,x [nm],y [nm]\n1,"a\nb",3', 'line 2 has "a b"'],
    ['frame,x [nm],y [nm]\n1.5,2,3', 'a whole number'],
    ['frame;x [nm];y [nm]\n1;1,234;3', '"1,234" on line 2 may set off decimals or thousands'],
    ['frame\tx [nm]\ty [nm]\n1\t1.234\t3,5', '"1.234" on line 2 may set off'],
  ])('refuses %j', async (text, cause) => {
    const error = await read(text).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(/^t\.csv: .*$/);
    expect(error.message).toContain(cause);
  });

  test('keeps rows whole and lines counted across the pieces of a long file', async () => {
    const rows = Array.from({ length: 30_000 }, (_, i) => `${i + 1},"µ\r\n""${i}""",${i}.5,7\r\n`);
    const text = `frame,note,x [nm],y [nm]\r\n${rows.join('')}`;
    const { table } = await read(text);
    expect([table.count, table.x.every((x, i) => x === i + 0.5)]).toEqual([30_000, true]);
    await expect(read(`${text}1,,oops,1`)).rejects.toThrow('line 30002 has "oops"');
  });
});

describe('Picasso', () => {
  const field = { width: 40, height: 30, frames: 10, pixelSizeNm: 125 };

  async function locsOf(table) {
    const bytes = await encodePicassoHdf5(table, field);
    const h5wasm = await import('h5wasm');
    h5wasm.FS.writeFile('/read.hdf5', bytes);
    const file = new h5wasm.File('/read.hdf5', 'r');
    const locs = file.get('locs');
    const [count] = locs.shape;
    const found = { count, dtype: locs.dtype.join(' '), last: count > 0 && locs.slice([[count - 1, count]])[0] };
    file.close();
    return found;
  }

  test('lengths are in pixels from the centre of the first', async () => {
    const table = allocateLocalizations(70_000);
    const last = { frame: 9, x: 312.5, y: 62.5, sigma: 187.5, intensity: 900, offset: 20, uncertainty: 15.625 };
    for (const [name, value] of Object.entries(last)) table[name][69_999] = value;
    expect(await locsOf(table)).toEqual({
      count: 70_000,
      dtype: 'frame,<I x,<f y,<f photons,<f sx,<f sy,<f bg,<f lpx,<f lpy,<f',
      last: [9, 2, 0, 900, 1.5, 1.5, 20, 0.125, 0.125],
    });
    expect((await locsOf(allocateLocalizations(0))).count).toBe(0);
  });

  test.each(['no', '1_000', 'a: b\nWidth: 1 # µ😀'])('the YAML keeps the name %j as text', (source) => {
    const text = textOf([encodePicassoYaml(field, { source, uncertainty: 'Mortensen' })]);
    expect(text).toMatch(/^[\n -~]*$/);
    expect(parse(text, { version: '1.1' })).toMatchObject({
      File: source,
      Width: 40,
      Height: 30,
      Frames: 10,
      Pixelsize: 125,
      'Uncertainty formula': 'Mortensen',
    });
  });
});
