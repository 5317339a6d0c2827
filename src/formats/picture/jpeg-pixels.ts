// MozJPEG's libjpeg in WebAssembly. The binary is inlined, since Node cannot fetch a file beside the script.
import createDecoder from '@jsquash/jpeg/codec/dec/mozjpeg_dec.js';
import binaryUrl from '@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm?url&inline';
import type { NamedBlob } from '../../core/stack.ts';
import { readBlob, refusal } from '../read-blob.ts';
import type { Pixels } from './picture.ts';

/** libjpeg warns of damage and paints over it. These warnings alone are the habits of cameras, with sound pixels. */
const HARMLESS = /Invalid SOS param|JFIF revision|: \d extraneous|extraneous bytes before marker 0x(c.|d[abd]|e.|fe)/;

let compiled: Promise<WebAssembly.Module> | undefined;

/** `scanAt` is where the compressed pixels begin. */
export async function decodeJpeg(file: NamedBlob, scanAt: number, channels: number): Promise<Pixels> {
  const bytes = await readBlob(file, 0, file.size);
  if (!hasEndMarker(bytes, scanAt)) throw refusal(file, 'the JPEG is cut short');

  compiled ??= WebAssembly.compileStreaming(fetch(binaryUrl));
  const module = await compiled;
  const complaints: string[] = [];
  // An instance never gives memory back and is unusable after an error, so each picture gets its own.
  const options = {
    printErr: (text: string) => complaints.push(text),
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) {
      const instance = new WebAssembly.Instance(module, imports);
      receive(instance);
      return instance.exports;
    },
  };
  const decoder = await createDecoder(options);
  let rgba: Uint8ClampedArray | undefined;
  try {
    rgba = decoder.decode(bytes, false)?.data;
  } catch {
    // The cause is among the complaints.
  }
  const cause = complaints.find((text) => !HARMLESS.test(text));
  if (cause && /memory|abort/i.test(cause)) throw refusal(file, 'the JPEG is too large to decode; save it as TIFF');
  if (cause || !rgba) throw refusal(file, `the JPEG is damaged${cause ? ` (${cause})` : ''}`);
  return { planes: Array.from({ length: channels }, (_, channel) => planeOf(rgba, channel)), transparent: false };
}

/** libjpeg reports only its first warning, so a harmless one would hide that the file ends early. */
function hasEndMarker(bytes: Uint8Array, from: number): boolean {
  for (let at = bytes.length - 2; at > from; at--) if (bytes[at] === 0xff && bytes[at + 1] === 0xd9) return true;
  return false;
}

function planeOf(rgba: Uint8ClampedArray, channel: number): Uint8Array {
  const plane = new Uint8Array(rgba.length / 4);
  for (let i = 0; i < plane.length; i++) plane[i] = rgba[4 * i + channel];
  return plane;
}
