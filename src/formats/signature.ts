import type { NamedBlob } from '../core/stack.ts';
import { readBlob } from './read-blob.ts';

const HEAD_BYTES = 16;

/** Over the first bytes, in hexadecimal. The first match counts. */
const SIGNATURES = {
  // Canon's CR2 and CR3, Fujifilm, Olympus and Panasonic.
  'camera raw': /^(49492a00.{8}4352|.{8}6674797063727820|46554a4946494c4d|4949524f|49495253|4d4d4f52|49495500)/,
  TIFF: /^(49492[ab]00|4d4d002[ab])/,
  PNG: /^89504e47/,
  JPEG: /^ffd8ff/,
  AVIF: /^.{8}66747970617669(66|73)/,
  HEIC: /^.{8}66747970(6865|6d[67][93]6631)/,
  WebP: /^52494646.{8}57454250/,
  GIF: /^474946383[79]61/,
  BMP: /^424d.{8}00000000/,
  'JPEG 2000': /^(0000000c6a502020|ff4fff51)/,
  'JPEG XL': /^(0000000c4a584c20|ff0a)/,
  'Nikon ND2': /^dacebe0a/,
  'Zeiss CZI': /^5a495352415746494c45/,
  'Leica LIF': /^70000000.{8}2a/,
  'Olympus OIR': /^4f4c594d505553524157/,
  'Hamamatsu DCIMG': /^4443494d47/,
  'Andor SIF': /^416e646f722054656368/,
  HDF5: /^894844460d0a1a0a/,
};

export type Format = keyof typeof SIGNATURES;

/** These are TIFF files by their signature, in which a TIFF reader finds only a thumbnail. */
const RAW_NAME = /\.(3fr|arw|dng|erf|iiq|nef|nrw|pef|sr2|srw)$/i;

/** The image format that a file's first bytes announce. Extensions are too often wrong. */
export function formatIn(head: Uint8Array, name: string): Format | undefined {
  const hex = Array.from(head.subarray(0, HEAD_BYTES), (byte) => byte.toString(16).padStart(2, '0')).join('');
  const format = (Object.keys(SIGNATURES) as Format[]).find((key) => SIGNATURES[key].test(hex));
  return format === 'TIFF' && RAW_NAME.test(name) ? 'camera raw' : format;
}

export async function formatOf(file: NamedBlob): Promise<Format | undefined> {
  return formatIn(await readBlob(file, 0, Math.min(HEAD_BYTES, file.size)), file.name);
}

/** Why a file that is not a TIFF, a PNG or a JPEG cannot be opened, and what to do about it. */
export function whyUnread(file: NamedBlob, format: Format | undefined): string {
  if (!format) return file.size === 0 ? 'the file is empty' : 'it is not a TIFF, a PNG or a JPEG';
  if (format === 'camera raw') return 'it is a camera raw file; develop it and save it as a 16-bit TIFF or PNG';
  if (/^(Nikon|Zeiss|Leica|Olympus|Hamamatsu|Andor|HDF5)/.test(format)) {
    return `it is in the ${format} format, which is not read; export it as OME-TIFF, as Fiji's Bio-Formats can`;
  }
  return `it is in the ${format} format, which is not read; save it as PNG or TIFF`;
}
