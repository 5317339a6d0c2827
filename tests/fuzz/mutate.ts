// Ways to damage a file. Each takes bytes of its own, and may change them in place.
import type { Random } from '../../src/core/random.ts';

export type Mutation = (bytes: Buffer, random: Random) => Buffer;

const EDGE_VALUES = [0, 1, 2, 8, 127, 255, 256, 16_384, 32_768, 65_535, 4_000_000, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];
const NUMBERS = ['0', '1', '-1', '0.5', '999', '16384', '3999999', '4294967296', '1e39', '1e999', '1e-320', 'NaN', ''];
const WORDS = ['"', ',', ';', '\t', '\n', '\r', ' ', '<', '>', '[', '{', '\0', 'null', '"__proto__"', '\\', '&#0;'];

export const pick = (items, random: Random) => items[random.integer(items.length)];

/** Directories and metadata sit near the ends of a file, so most edits go there. */
function placeIn({ length }: Buffer, random: Random): number {
  const near = random.integer(Math.max(1, Math.min(length, pick([300, 1000, length], random))));
  return random.integer(4) > 0 ? near : Math.max(0, length - 1 - near);
}

const setByte: Mutation = (bytes, random) => {
  bytes[placeIn(bytes, random)] = pick([0, 1, 255, random.integer(256)], random);
  return bytes;
};

const setInteger: Mutation = (bytes, random) => {
  const word = Buffer.alloc(4);
  word.writeUInt32LE(pick([...EDGE_VALUES, bytes.length, placeIn(bytes, random)], random));
  const value = word.subarray(0, pick([2, 4], random));
  (bytes[0] === 0x4d ? value.reverse() : value).copy(bytes, placeIn(bytes, random) & ~1);
  return bytes;
};

const overwriteSpan: Mutation = (bytes, random) => {
  const from = placeIn(bytes, random);
  bytes.copy(bytes, placeIn(bytes, random), from, from + pick([4, 12, 100], random));
  return bytes;
};

const cutShort: Mutation = (bytes, random) => bytes.subarray(0, placeIn(bytes, random));

function spliced(bytes: Buffer, at: number, length: number, text: string | Buffer): Buffer {
  return Buffer.concat([bytes.subarray(0, at), Buffer.from(text), bytes.subarray(at + length)]);
}

/** Another number for one that is written out. With `inPlace`, what follows it keeps its offset. */
function replaceNumber(inPlace: boolean): Mutation {
  return (bytes, random) => {
    const found = [...bytes.toString('latin1').matchAll(/(?<=[="':,;[\s])\d[\d.]*/g)];
    if (found.length === 0) return bytes;
    const { index, 0: old } = pick(found, random);
    const text = pick([...NUMBERS, String(random.integer(10))], random);
    if (!inPlace) return spliced(bytes, index, old.length, text);
    bytes.write(text.padStart(old.length, '0'), index, 'latin1');
    return bytes;
  };
}

const insertWord: Mutation = (bytes, random) => spliced(bytes, placeIn(bytes, random), 0, pick(WORDS, random));

const deleteSpan: Mutation = (bytes, random) => spliced(bytes, placeIn(bytes, random), pick([1, 5, 40], random), '');

const repeatSpan: Mutation = (bytes, random) => {
  const at = placeIn(bytes, random);
  const span = bytes.subarray(at, at + pick([1, 2, 30], random));
  return spliced(
    bytes,
    at,
    0,
    Buffer.concat(Array(pick([1, 10, 20_000 / Math.max(1, span.length)], random) | 0).fill(span)),
  );
};

export const BINARY = [
  setByte,
  setByte,
  setInteger,
  setInteger,
  setInteger,
  overwriteSpan,
  replaceNumber(true),
  cutShort,
];
export const TEXT = [setByte, replaceNumber(false), replaceNumber(false), insertWord, deleteSpan, repeatSpan, cutShort];

/** Edits the JSON of a safetensors file and mends its stated length, so that the checks beyond that are reached. */
export const inHeader: Mutation = (bytes, random) => {
  const end = bytes.length < 8 ? 0 : 8 + bytes.readUInt32LE(0);
  if (end === 0 || end > bytes.length) return bytes;
  const header = pick([...TEXT, ...Array(6).fill(replaceNumber(false))], random)(bytes.subarray(8, end), random);
  bytes.writeUInt32LE(header.length);
  return spliced(bytes, 8, end - 8, header);
};
