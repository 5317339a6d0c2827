export type SampleType = 'uint8' | 'int8' | 'uint16' | 'int16' | 'uint32' | 'int32' | 'float32' | 'float64';

export type Samples =
  Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

/** A `File` in the browser; under Node, a lazy view of a path. */
export interface NamedBlob {
  name: string;
  size: number;
  slice(start: number, end: number): { arrayBuffer(): Promise<ArrayBuffer> };
}

export interface StackInfo {
  name: string;
  width: number;
  height: number;
  /** Frames of one channel at one stage position, with time slower than depth. */
  frames: number;
  /** Planes of a z-stack at each time point; 1 for a movie. */
  depth: number;
  channels: number;
  /** The first three channels are red, green and blue, to be shown as one picture. */
  colour: boolean;
  /** It has been through JPEG compression, which trades the finest noise for artefacts. */
  lossy: boolean;
  positions: number;
  sampleType: SampleType;
  pixelSizeNm: number | null;
  /** Where the pixel size came from, in words for the user. */
  pixelSizeSource: string | null;
  notices: string[];
}

/** Which movie of a file is meant. Both count from 0. */
export interface Series {
  channel: number;
  position: number;
}

/** A lazy, format-blind stack of frames. */
export interface PixelSource {
  /** What is known so far. `frames` and `notices` may grow until `indexed` settles. */
  readonly info: StackInfo;
  readonly indexed: Promise<StackInfo>;
  /** `count` frames from `first` on, row-major and back to back, as stored, in this machine's byte order. */
  read(series: Series, first: number, count: number): Promise<Samples>;
}

/** A rectangle of whole pixels. */
export interface Region {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** One small image on the CPU, row-major. */
export interface Plane {
  width: number;
  height: number;
  values: Float32Array;
}
