// Small files in the layouts of laser scanners.
import { buildTiff, flatPage } from './build-tiff.ts';

/** LZW that only ever states bytes, and so is longer than they are. */
function literalLzw(bytes: Uint8Array): Uint8Array {
  const bits = [256, ...bytes, 257].map((code) => code.toString(2).padStart(9, '0')).join('');
  return Uint8Array.from(bits.match(/.{1,8}/g), (byte) => Number.parseInt(byte.padEnd(8, '0'), 2));
}

/** 2 positions, 2 times and 3 z-planes. Page i holds i and 100 + i as its channels, and a thumbnail follows it. */
export function lsmFile({ compressed = false } = {}) {
  const header = Buffer.alloc(512);
  const longs = { 0: 0x0400494c, 4: 512, 8: 4, 12: 2, 16: 3, 20: 2, 24: 2, 88: 6, 264: 2 };
  for (const [at, value] of Object.entries(longs)) header.writeInt32LE(value, Number(at));
  header.writeDoubleLE(83e-9, 40);
  const pages = Array.from({ length: 12 }, (_, i) => {
    const planes = [i, 100 + i].map((value) => new Uint8Array(new Uint16Array(8).fill(value).buffer));
    const strips = compressed ? planes.map(literalLzw) : planes;
    const tags = { 259: compressed ? 5 : 1, 262: 2, 273: [0, strips[0].length], 277: 2, 279: [16, 16], 284: 2 };
    return [
      { pixels: Buffer.concat(strips), tags: i === 0 ? { ...tags, 34412: header } : tags },
      { pixels: new Uint16Array(2), tags: { 254: 1, 256: 2, 257: 1 } },
    ];
  });
  return buildTiff('a.lsm', pages.flat());
}

/** Page i holds i, with z fastest, then the wavelength, then time. */
export function fluoViewFile() {
  const header = Buffer.alloc(1450);
  for (const [i, [name, size]] of Object.entries({ x: 4, y: 2, Z: 3, Wavelength: 2, Time: 2 }).entries()) {
    const at = 284 + 100 * i;
    header.write(name, at);
    header.writeInt32LE(size, at + 16);
    header.writeDoubleLE(0.16, at + 28);
    header.write('\xb5m', at + 36, 'latin1');
  }
  const stamp = Buffer.alloc(64);
  return buildTiff(
    'a.tif',
    Array.from({ length: 12 }, (_, i) => flatPage(i, { 34361: header, 34362: stamp })),
  );
}
