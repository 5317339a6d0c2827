import type { PixelSource, Samples, StackInfo } from '../core/stack.ts';

/** A movie of one channel, whose frames are made when they are read. */
export function lazySource(
  movie: Pick<StackInfo, 'name' | 'width' | 'height' | 'frames' | 'sampleType' | 'pixelSizeNm'>,
  make: (first: number, count: number) => Samples,
): PixelSource {
  const info: StackInfo = {
    ...movie,
    depth: 1,
    channels: 1,
    colour: false,
    lossy: false,
    positions: 1,
    pixelSizeSource: movie.pixelSizeNm === null ? null : 'the simulation',
    notices: [],
  };
  return { info, indexed: Promise.resolve(info), read: async (_, first, count) => make(first, count) };
}
