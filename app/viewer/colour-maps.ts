import { interpolateCividis, interpolateInferno, interpolateRdBu, interpolateViridis } from 'd3-scale-chromatic';

export interface ColourMap {
  name: string;
  /** 256 RGBA entries, for the engine. */
  table: Uint8Array;
  /** The same as a CSS image, from left to right. */
  gradient: string;
}

const grey = (share: number): string => `hsl(0 0% ${100 * share}%)`;

export const COLOUR_MAPS = [
  colourMap('Inferno', interpolateInferno),
  colourMap('Viridis', interpolateViridis),
  colourMap('Cividis', interpolateCividis),
  colourMap('Grey', grey),
  colourMap('Inverted grey', (share) => grey(1 - share)),
];

export const GREY = COLOUR_MAPS.findIndex(({ name }) => name === 'Grey');

export const SIGNED_MAP = colourMap('Blue to red', (share) => interpolateRdBu(1 - share));

function colourMap(name: string, colourAt: (share: number) => string): ColourMap {
  const colours = Array.from({ length: 256 }, (_, i) => colourAt(i / 255));
  // A canvas reads every CSS notation that the interpolators write.
  const context = new OffscreenCanvas(256, 1).getContext('2d', {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  for (const [i, colour] of colours.entries()) {
    context.fillStyle = colour;
    context.fillRect(i, 0, 1, 1);
  }
  return {
    name,
    table: new Uint8Array(context.getImageData(0, 0, 256, 1).data),
    gradient: `linear-gradient(to right, ${colours.filter((_, i) => i % 15 === 0).join()})`,
  };
}
