import type { PixelSize } from './pixel-size.ts';
import type { TiffFile } from './tiff-file.ts';

/** Pages given their meaning: one file, or several that their metadata binds together. A stack joins these in time. */
export interface Acquisition {
  lead: TiffFile;
  depth: number;
  /** Pages per frame and position. Each may hold several samples. */
  channels: number;
  positions: number;
  /** The frames that the metadata promises; 0 if it is silent. */
  declaredFrames: number;
  /** Whether frames simply run on until the pages end. Otherwise there are `declaredFrames`, with gaps maybe. */
  openEnded: boolean;
  pixelSize: PixelSize | null;
  /** Values are stored plus 32768, as ImageJ saves signed 16-bit data. */
  signedOffset: boolean;
  /** The first three channel pages are red, green and blue. */
  colour: boolean;
  /** The files opened so far. May grow as pages are asked for, and so may `notices`. */
  members: TiffFile[];
  notices: string[];
  /** The page's id, or undefined if it is missing. */
  page(frame: number, channel: number, position: number): Promise<number | undefined>;
}

/** The ids of a frame's pages, channel fastest, or undefined unless all of them are there. */
export async function wholeFrame(acquisition: Acquisition, frame: number): Promise<number[] | undefined> {
  const ids: number[] = [];
  for (let position = 0; position < acquisition.positions; position++) {
    for (let channel = 0; channel < acquisition.channels; channel++) {
      const id = await acquisition.page(frame, channel, position);
      if (id === undefined) return undefined;
      ids.push(id);
    }
  }
  return ids;
}

/** What acquisitions must share, beyond the shape of a page, in words for the user. */
export function kindOf({ lead, channels, positions, signedOffset }: Acquisition): string {
  const turned = lead.orientation === 1 ? '' : `, in orientation ${lead.orientation}`;
  return `${channels}-channel, ${positions}-position${signedOffset ? ', signed' : ''}${turned}`;
}
