import type { NamedBlob, PixelSource, Samples, Series, StackInfo } from '../../core/stack.ts';
import { checkRead } from '../check-read.ts';
import { passedOver, transparencyNotice } from '../notices.ts';
import { upright, uprightSize } from '../orientation.ts';
import { refusal, remark } from '../read-blob.ts';
import { type Acquisition, wholeFrame } from './acquisition.ts';
import { acquisitionsIn } from './acquisitions.ts';
import { FileSet } from './file-set.ts';
import { NumberList } from './number-list.ts';
import { hasOpacity, isRgb } from './page.ts';
import type { PageTable } from './page-table.ts';
import { readPlanes } from './read-planes.ts';

/** Cached directories are parsed without ever waiting, so indexing must give the thread back now and then. */
const FRAMES_BETWEEN_PAUSES = 256;
const MAX_NOTICES = 20;

/** The frames of one or more acquisitions, joined in time and indexed in the background. */
export class TiffStack implements PixelSource {
  readonly info: StackInfo;
  readonly indexed: Promise<StackInfo>;

  #first: Acquisition;
  #table: PageTable;
  /** The samples of a pixel that are channels: all but opacity. */
  #samples: number;
  /** Page ids by frame, then position, then channel. */
  #pages = new NumberList();
  #waiting: { frames: number; resolve(): void }[] = [];
  #isRegularInDepth = true;
  #noticeCount = 0;

  static async open(files: NamedBlob[]): Promise<TiffStack> {
    const set = new FileSet(files);
    const acquisitions = acquisitionsIn(set);
    const stack = new TiffStack((await acquisitions.next()).value as Acquisition, acquisitions, set.table);
    await stack.#reach(1);
    await stack.#noteTransparency();
    return stack;
  }

  private constructor(first: Acquisition, rest: AsyncGenerator<Acquisition, string[]>, table: PageTable) {
    const { lead: directory, encoding, orientation } = first.lead;
    const { file, samples, sampleType } = encoding;
    this.#samples = hasOpacity(directory, encoding) ? samples - 1 : samples;
    this.#first = first;
    this.#table = table;
    this.info = {
      name: file.name,
      ...uprightSize({ ...encoding, orientation }),
      frames: 0,
      depth: first.depth,
      channels: first.channels * this.#samples,
      colour: first.colour || isRgb(directory),
      lossy: false,
      positions: first.positions,
      sampleType: first.signedOffset ? 'int16' : sampleType,
      pixelSizeNm: first.pixelSize?.nm ?? null,
      pixelSizeSource: first.pixelSize?.source ?? null,
      notices: [],
    };
    this.indexed = this.#index(rest);
    // A caller need not listen: a failure also reaches every read that it affects.
    this.indexed.catch(() => {});
  }

  async read(series: Series, first: number, count: number): Promise<Samples> {
    const { channel, position } = series;
    const { lead, channels, positions, signedOffset } = this.#first;
    const samples = this.#samples;
    await this.#reach(first + count);
    checkRead(lead.file, this.info, series, first, count);

    const planes = Array.from({ length: count }, (_, i) => {
      const slot = ((first + i) * positions + position) * channels + Math.floor(channel / samples);
      return this.#table.chunks(this.#pages.get(slot), channel % samples);
    });
    const stored = await readPlanes(planes, channel % samples, lead.encoding);
    const values = upright(stored, { ...lead.encoding, orientation: lead.orientation });
    if (!signedOffset) return values;
    const signed = new Int16Array(values.buffer, values.byteOffset, values.length);
    for (let i = 0; i < signed.length; i++) signed[i] ^= 0x8000;
    return signed;
  }

  async #noteTransparency(): Promise<void> {
    const { encoding } = this.#first.lead;
    const last = this.#samples;
    if (last === encoding.samples) return;
    const opacity = await readPlanes([this.#table.chunks(this.#pages.get(0), last)], last, encoding);
    if (opacity.some((value) => value !== opacity[0])) this.info.notices.push(transparencyNotice(encoding.file));
  }

  /** Settles when the stack has this many frames, or when indexing ends with fewer. */
  async #reach(frames: number): Promise<void> {
    if (frames <= this.info.frames) return;
    await Promise.race([this.indexed, new Promise<void>((resolve) => this.#waiting.push({ frames, resolve }))]);
  }

  async #index(rest: AsyncGenerator<Acquisition, string[]>): Promise<StackInfo> {
    const { info } = this;
    const { file } = this.#first.lead;
    await this.#append(this.#first);
    const framesOfFirst = info.frames;
    let step = await rest.next();
    for (; !step.done; step = await rest.next()) await this.#append(step.value);
    if (info.frames === 0) throw refusal(file, 'none of its frames is complete in every channel and position');

    if (info.frames === framesOfFirst && this.#first.declaredFrames === info.depth && info.frames <= info.depth) {
      // A single z-stack with planes missing is a shorter z-stack.
      info.depth = info.frames;
    } else if (info.depth > 1 && !this.#isRegularInDepth) {
      info.depth = 1;
      info.notices.push(remark(file, 'the z-stacks are not all of one length, so their planes are shown as one movie'));
    }
    if (this.#noticeCount > MAX_NOTICES) info.notices.push(`${this.#noticeCount - MAX_NOTICES} more notices`);
    if (step.value.length > 0) info.notices.push(passedOver(step.value));
    return info;
  }

  async #append(acquisition: Acquisition): Promise<void> {
    const { lead, depth, declaredFrames, openEnded } = acquisition;
    let found = 0;
    for (let frame = 0; openEnded || frame < declaredFrames; frame++) {
      if ((frame + 1) % FRAMES_BETWEEN_PAUSES === 0) await pause();
      const ids = await wholeFrame(acquisition, frame);
      if (!ids && openEnded) break;
      if (!ids) continue;
      if (frame % depth !== found++ % depth) this.#isRegularInDepth = false;
      this.#addFrame(ids);
    }
    if (depth !== this.info.depth || found % depth !== 0) this.#isRegularInDepth = false;

    const notices: string[] = [];
    const note = (text: string) => notices.push(remark(lead.file, text));
    let unused = -found * acquisition.channels * acquisition.positions;
    for (const member of acquisition.members) {
      const held = await member.finish();
      unused += held.planes;
      notices.push(...held.notices);
    }
    if (found < declaredFrames) note(`${declaredFrames} frames were declared; whole frames found: ${found}`);
    if (unused > 0) note(`images that belong to no whole frame were passed over (${unused})`);
    const nm = acquisition.pixelSize?.nm;
    if (nm && nm !== this.info.pixelSizeNm) note(`its pixel size, ${nm} nm, is not that of ${this.info.name}`);
    for (const notice of [...acquisition.notices, ...notices]) {
      if (++this.#noticeCount <= MAX_NOTICES) this.info.notices.push(notice);
    }
  }

  #addFrame(ids: number[]): void {
    for (const id of ids) this.#pages.push(id);
    const frames = ++this.info.frames;
    if (this.#waiting.length === 0) return;
    for (const waiter of this.#waiting) if (waiter.frames <= frames) waiter.resolve();
    this.#waiting = this.#waiting.filter((waiter) => waiter.frames > frames);
  }
}

/** Lets other events in, without the 4 ms that browsers add to a chain of timers. */
function pause(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
  });
}
