import type { NamedBlob } from '../../core/stack.ts';
import type { Oriented } from '../orientation.ts';

export type PicturePlane = Uint8Array | Uint16Array;

export interface Pixels {
  /** Grey, or red, green and blue, as stored: not yet upright. */
  planes: PicturePlane[];
  /** Some pixel was not opaque. */
  transparent: boolean;
}

/** A PNG or a JPEG of which only the header has been read. */
export interface Picture extends Oriented {
  file: NamedBlob;
  sampleType: 'uint8' | 'uint16';
  /** Whether it is stored in a form that can hold colour. */
  mayHaveColour: boolean;
  lossy: boolean;
  decode(): Promise<Pixels>;
}
