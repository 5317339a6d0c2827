export const MAX_SIDE = 16_384;

/** Frames times channels times positions. */
export const MAX_PLANES = 4_000_000;

/** One plane of a TIFF, or one strip or tile, after decompression: the largest frame in float32. */
export const MAX_PLANE_BYTES = 2 ** 30;

/** A PNG or JPEG file. The largest frame takes 1.5 GiB as 16-bit colour that does not compress. */
export const MAX_PICTURE_BYTES = 2 ** 31 - 2 ** 21;

/** Strips and tiles in the index, at 16 bytes each. */
export const MAX_CHUNKS = 2 ** 25;

/** The value of one tag. The OME-XML of a long acquisition reaches tens of megabytes. */
export const MAX_TAG_BYTES = 2 ** 28;

/** The result of one `read`. Browsers do not allocate larger buffers. */
export const MAX_READ_BYTES = 2 ** 31 - 2 ** 21;
