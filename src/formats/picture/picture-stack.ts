import type { NamedBlob, PixelSource, Samples, Series, StackInfo } from '../../core/stack.ts';
import { checkRead } from '../check-read.ts';
import { otherThreadsFor } from '../decoders.ts';
import { passedOver, transparencyNotice } from '../notices.ts';
import { upright, uprightSize } from '../orientation.ts';
import { readBlob, refusal } from '../read-blob.ts';
import { SAMPLE_ARRAYS } from '../tiff/samples.ts';
import type { Picture, Pixels } from './picture.ts';
import { pictureSeries } from './picture-series.ts';

/** Channels are read one after another, and each would otherwise decode the same files again. */
const CACHE_BYTES = 2 ** 28;
/** Enough to keep the decoding threads busy. */
const MOST_AT_ONCE = { pictures: 16, pixels: 2 ** 24 };
/** Frames looked at before a stack is taken for grey, since a movie may open on black. */
const COLOUR_PROBES = 5;

/** Upright, and one plane if it is grey: many programs save a grey picture as three equal channels. */
async function decode(picture: Picture): Promise<Pixels> {
  const { file, width, height } = picture;
  const elsewhere = otherThreadsFor(width * height);
  const { planes, transparent } = await (elsewhere?.picture(file.name, await readBlob(file, 0, file.size)) ??
    picture.decode());
  const [first, ...others] = planes;
  const isGrey = others.every((other) => areEqual(first, other));
  return { planes: (isGrey ? [first] : planes).map((plane) => upright(plane, picture)), transparent };
}

function areEqual(a: Samples, b: Samples): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** PNG and JPEG files of one size, a frame each, decoded when they are asked for. */
export class PictureStack implements PixelSource {
  readonly info: StackInfo;
  readonly indexed: Promise<StackInfo>;

  #pictures: Picture[];
  /** Least recently used first. */
  #decoded = new Map<Picture, Promise<Pixels>>();

  static async open(files: NamedBlob[]): Promise<PictureStack> {
    const { pictures, strays } = await pictureSeries(files);
    const stack = new PictureStack(pictures);
    const { info } = stack;
    const first = await stack.#pixels(pictures[0]);
    info.colour = first.planes.length === 3 || (await stack.#findsColour());
    info.channels = info.colour ? 3 : 1;
    if (first.transparent) info.notices.push(transparencyNotice(pictures[0].file));
    if (strays.length > 0) info.notices.push(passedOver(strays));
    return stack;
  }

  private constructor(pictures: Picture[]) {
    const [lead] = pictures;
    this.#pictures = pictures;
    this.info = {
      name: lead.file.name,
      ...uprightSize(lead),
      frames: pictures.length,
      depth: 1,
      channels: 1,
      colour: false,
      lossy: pictures.some(({ lossy }) => lossy),
      positions: 1,
      sampleType: lead.sampleType,
      pixelSizeNm: null,
      pixelSizeSource: null,
      notices: [],
    };
    this.indexed = Promise.resolve(this.info);
  }

  async read(series: Series, first: number, count: number): Promise<Samples> {
    const { info } = this;
    checkRead(this.#pictures[0].file, info, series, first, count);
    const pixels = info.width * info.height;
    const values = new SAMPLE_ARRAYS[info.sampleType](count * pixels);
    const fetchFrame = async (picture: Picture, i: number): Promise<void> => {
      const { planes } = await this.#pixels(picture);
      if (planes.length > info.channels) throw refusal(picture.file, `it is in colour, but ${info.name} is grey`);
      values.set(planes[series.channel % planes.length], i * pixels);
    };
    const together = Math.min(MOST_AT_ONCE.pictures, Math.ceil(MOST_AT_ONCE.pixels / pixels));
    for (let at = 0; at < count; at += together) {
      const pictures = this.#pictures.slice(first + at, first + Math.min(count, at + together));
      await Promise.all(pictures.map((picture, i) => fetchFrame(picture, at + i)));
    }
    return values;
  }

  async #findsColour(): Promise<boolean> {
    const candidates = this.#pictures.filter(({ mayHaveColour }) => mayHaveColour);
    const probes = Math.min(COLOUR_PROBES, candidates.length);
    for (let probe = 1; probe <= probes; probe++) {
      const picture = candidates[Math.ceil((probe * candidates.length) / probes) - 1];
      // A damaged frame is reported when it is read.
      const pixels = await this.#pixels(picture).catch(() => undefined);
      if (pixels?.planes.length === 3) return true;
    }
    return false;
  }

  #pixels(picture: Picture): Promise<Pixels> {
    const { width, height, channels, sampleType } = this.info;
    const room = CACHE_BYTES / (width * height * channels * SAMPLE_ARRAYS[sampleType].BYTES_PER_ELEMENT);
    const pixels = this.#decoded.get(picture) ?? decode(picture);
    this.#decoded.delete(picture);
    for (const oldest of this.#decoded.keys()) {
      if (this.#decoded.size + 1 <= room) break;
      this.#decoded.delete(oldest);
    }
    this.#decoded.set(picture, pixels);
    return pixels;
  }
}
