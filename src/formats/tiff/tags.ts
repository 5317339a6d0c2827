/** Tags that say how a page's pixels are stored. They are read from every directory. */
export const StorageTag = {
  subfileType: 254,
  width: 256,
  height: 257,
  bitsPerSample: 258,
  compression: 259,
  photometric: 262,
  fillOrder: 266,
  stripOffsets: 273,
  samplesPerPixel: 277,
  rowsPerStrip: 278,
  stripByteCounts: 279,
  planarConfiguration: 284,
  predictor: 317,
  tileWidth: 322,
  tileHeight: 323,
  tileOffsets: 324,
  tileByteCounts: 325,
  extraSamples: 338,
  sampleFormat: 339,
} as const;

/** Tags that say what the pixels mean. They are read on demand. */
export const MetadataTag = {
  description: 270,
  orientation: 274,
  xResolution: 282,
  yResolution: 283,
  resolutionUnit: 296,
  software: 305,
  metamorphSettings: 33628,
  metamorphPlanes: 33629,
  fluoView: 34361,
  lsm: 34412,
  microManager: 51123,
} as const;

export const FieldType = { ascii: 2, short: 3, long: 4, rational: 5 } as const;

export const SampleFormat = { unsigned: 1, signed: 2, float: 3 } as const;
