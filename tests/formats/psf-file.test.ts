import fc from 'fast-check';
import { encode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/core/errors.ts';
import { readPsfFile } from '../../src/formats/psf-file.ts';
import { blobOf, fixture } from './blobs.ts';
import { buildTiff } from './build-tiff.ts';

const read = (content: Uint8Array | string) => readPsfFile(blobOf('psf', content));
const plane = (width: number, values: number[]) => ({
  width,
  height: values.length / width,
  values: Float32Array.from(values),
});

describe('text', () => {
  test('every spelling gives the same matrix', async () => {
    const matrices = fc.integer({ min: 3, max: 6 }).chain((width) =>
      fc.array(fc.array(fc.integer({ min: -999, max: 99_999 }), { minLength: width, maxLength: width }), {
        minLength: 1,
      }),
    );
    const spellings = fc.record({
      marks: fc.constantFrom(
        ...[',', ', ', ',\t'].map((separator) => ({ separator, decimal: '.', quote: '' })),
        ...[';', '; ', '\t', ' ', '   '].flatMap((separator) =>
          [...'.,'].map((decimal) => ({ separator, decimal, quote: '' })),
        ),
        { separator: ',', decimal: ',', quote: '"' },
      ),
      exponent: fc.boolean(),
      trailing: fc.boolean(),
      bom: fc.constantFrom('', '\ufeff'),
      newline: fc.constantFrom('\n', '\r\n', '\r', '\n\n', '\n# note, 2\n', '\r\n;;\r\n'),
      title: fc.constantFrom('', 'Measured PSF, 488 nm', 'sigma 1.5', 'V1,V2,V3', '% 3 3', 'sep=;'),
    });
    const property = fc.asyncProperty(matrices, spellings, async (matrix, spelling) => {
      const { separator, decimal, quote } = spelling.marks;
      const spell = (value: number) => (spelling.exponent ? value.toExponential(6) : value.toFixed(2));
      const cell = (hundredths: number) => quote + spell(hundredths / 100).replace('.', decimal) + quote;
      const lines = matrix.map((row) => row.map(cell).join(separator) + (spelling.trailing ? separator : ''));
      const text = spelling.bom + [spelling.title, ...lines].join(spelling.newline);
      const values = matrix.flat().map((hundredths) => hundredths / 100);
      expect(await read(text)).toEqual(plane(matrix[0].length, values));
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test('any text gives a whole matrix or a one-line refusal', async () => {
    const texts = fc.string({ unit: fc.constantFrom(...'0011,,.;\t  \n\n"e-#x'), maxLength: 24 });
    const property = fc.asyncProperty(texts, async (text) => {
      const result = await read(text).catch((error: unknown) => {
        if (error instanceof InputError) return error;
        throw error;
      });
      if (result instanceof InputError) expect(result.message).toMatch(/^psf: .+$/);
      else expect(result.values.length).toBe(Math.max(1, result.width * result.height));
    });
    await fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  test.each([
    ['1,2,1\n2,4,2', plane(3, [1, 2, 1, 2, 4, 2])],
    ['1,"1,250.5",0.5', plane(3, [1, 1250.5, 0.5])],
    ['1;1.250,5;0,5', plane(3, [1, 1250.5, 0.5])],
    ['1\t1\u00a0200\t3', plane(3, [1, 1200, 3])],
    ['0.25\n0.5\n0.25', plane(1, [0.25, 0.5, 0.25])],
    [',1,2,1\n,2,4,2', plane(3, [1, 2, 1, 2, 4, 2])],
  ])('%j is read', async (text, expected) => {
    expect(await read(text)).toEqual(expected);
  });

  test.each([
    ['', /no rows of numbers/],
    ['0,25\n0,5\n0,25', /"0,25" on line 1 may be two values or one/],
    ['0,05,0,9,0,05', /"05" on line 1 looks like the digits after a decimal comma/],
    ['12;1,234;12', /"1,234" on line 1 may set off decimals or thousands/],
    ['12 1.234 12', /"1.234" on line 1 may set off decimals or thousands/],
    ['0,5;0.5', /use one decimal mark/],
    ['0,1,2\n1,2,1\n2,4,2\n1,2,1', /line 1 may be values or column numbers/],
    ['1,O,1\n2,4,2', /line 1 has "O"/],
    ['#DIV/0!,2,1\n2,4,2', /line 1 has "#DIV\/0!"/],
    ['NaN NaN\n1 2', /line 1 has "NaN"/],
    ['1\t\t1\n2\t\t2', /line 1 has an empty cell/],
    ['1 2 1\n\n2 4', /line 3 has 2 values, but line 1 has 3/],
    ['1 1e99', /row 1, column 2 is not a finite/],
    ['1\0 \x002\0', /UTF-8/],
    ['1 '.repeat(256), /256 x 1.*at most 255/],
  ])('refusal %#', async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});

describe('images', () => {
  const size = { width: 2, height: 1 };
  const palette = [0, 200].map((grey) => [grey, grey, grey]);

  test.each([
    ['8-bit', { data: Uint8Array.of(1, 200), channels: 1 }, [1, 200]],
    ['16-bit', { data: Uint16Array.of(1, 60_000), channels: 1, depth: 16 as const }, [1, 60_000]],
    ['grey RGBA', { data: Uint8Array.of(1, 1, 1, 255, 9, 9, 9, 255), channels: 4 }, [1, 9]],
    ['grey palette', { data: Uint8Array.of(1, 0), channels: 1, palette }, [200, 0]],
  ])('a %s PNG gives its values', async (_, image, values) => {
    expect(await read(encode({ ...size, ...image }))).toEqual(plane(2, values));
  });

  test('a coloured, large or cut-off PNG is refused', async () => {
    const coloured = encode({ ...size, data: Uint8Array.of(1, 2, 3, 4, 5, 6), channels: 3 });
    await expect(read(coloured)).rejects.toThrow(/channels differ/);
    await expect(read(coloured.subarray(0, 45))).rejects.toThrow(/cut short/);
    await expect(read(encode({ width: 1, height: 256, data: new Uint8Array(256), channels: 1 }))).rejects.toThrow(
      /255/,
    );
  });

  test('a TIFF plane gives its values', async () => {
    const values = [1, 2, 3, 4, 5, 6, 7, 60_000];
    expect(await readPsfFile(buildTiff('psf.tif', [{ pixels: Uint16Array.from(values) }]))).toEqual(plane(4, values));
  });

  test('a TIFF stack is refused', async () => {
    await expect(readPsfFile(fixture('made/u16_le.tif'))).rejects.toThrow(/^u16_le\.tif: it is a stack of 5 planes/);
  });
});
