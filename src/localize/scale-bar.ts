// Node has no canvas to draw text with, and a scale bar needs only these letters.
import { formatLength, roundedDown } from '../core/lengths.ts';

const GLYPHS: Record<string, string> = {
  '0': '.###. #...# #...# #...# #...# #...# .###.',
  '1': '..#.. .##.. ..#.. ..#.. ..#.. ..#.. .###.',
  '2': '.###. #...# ....# ...#. ..#.. .#... #####',
  '5': '##### #.... ####. ....# ....# #...# .###.',
  '.': '..... ..... ..... ..... ..... ..... ..#..',
  n: '..... ..... #.##. ##..# #...# #...# #...#',
  m: '..... ..... ##.#. #.#.# #.#.# #.#.# #.#.#',
  µ: '..... ..... #...# #...# #...# #..## ###.# #.... #....',
};
/** These are in dots, of which a figure is about `DOTS_ACROSS` wide. */
const [ADVANCE, MARGIN, BAR_HEIGHT, LABEL_HEIGHT, PADDING] = [6, 8, 3, 11, 3];
const DOTS_ACROSS = 320;

/** White on black, in the lower left corner of one colour's plane. A picture too small for it is left as it is. */
export function drawScaleBar(plane: Uint8Array, width: number, height: number, pixelSizeNm: number): void {
  const dot = Math.max(1, Math.round(Math.min(width, 2 * height) / DOTS_ACROSS));
  const length = roundedDown((width * pixelSizeNm) / 4);
  const [label, bar] = [formatLength(length), Math.round(length / pixelSizeNm)];
  const across = Math.max(bar, label.length * ADVANCE * dot);
  const [left, top] = [MARGIN * dot, height - (MARGIN + BAR_HEIGHT + LABEL_HEIGHT) * dot];
  const padding = PADDING * dot;
  if (top < padding || left + across + padding > width) return;

  const fill = (x: number, y: number, wide: number, high: number, value: number): void => {
    for (let row = y; row < y + high; row++) plane.fill(value, row * width + x, row * width + x + wide);
  };
  fill(left - padding, top - padding, across + 2 * padding, (LABEL_HEIGHT + BAR_HEIGHT) * dot + 2 * padding, 0);
  fill(left, top + LABEL_HEIGHT * dot, bar, BAR_HEIGHT * dot, 255);
  for (const [place, letter] of [...label].entries()) {
    for (const [y, row] of (GLYPHS[letter] ?? '').split(' ').entries()) {
      for (const [x, mark] of [...row].entries()) {
        if (mark === '#') fill(left + (place * ADVANCE + x) * dot, top + y * dot, dot, dot, 255);
      }
    }
  }
}
