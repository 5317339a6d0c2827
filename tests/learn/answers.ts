// Each step's right answer, and what the numbers of its explanation must then be, in the order of the text.
// They are read from the words that a student sees, under Node and in the browser.

const near = (value: number, expected: number, share = 0.02): boolean => Math.abs(value / expected - 1) <= share;
/** What a Gaussian PSF takes from stripes, in percent. */
const loss = (sigma: number, period: number): number =>
  100 * (1 - Math.exp((-2 * (Math.PI * sigma) ** 2) / period ** 2));

export const ANSWERS: Record<string, [answer: string, holds: (numbers: number[]) => boolean]> = {
  'blur/spot': ['A quarter as bright', ([a, b]) => near(a, 255 / (2 * Math.PI)) && near(b, 255 / (8 * Math.PI))],
  'blur/pair': ['It is gone', ([a, b]) => near(a, 100 - 200 * Math.exp(-2)) && b === 0],
  'blur/shape': ['A copy of the drawing', ([upright, turned]) => upright === 100 && turned < 50],
  'blur/noise': ['No, the noise is larger than it', ([trace, noise]) => trace === 8 && near(noise, 10, 0.11)],
  'inversion/stripes': ['About three quarters', ([a, b]) => near(a, loss(1.1, 16)) && near(b, loss(1.1, 4))],
  'inversion/divide': ['All of it, to within a grey level', ([error, frame, found]) => error < 1 && found > frame + 25],
  'inversion/amplify': ['Nothing but noise', ([error, gain]) => error > 255 && near(gain, error / 0.3, 0.1)],
  'inversion/wiener': ['Up: more frequencies are given up', ([a, b, quiet, noisy]) => b > a && noisy < quiet],
  'priors/rivals': ['The rival', ([rival, truth]) => near(truth, 2, 0.1) && rival < truth],
  'priors/threshold': ['To exactly 0', ([best]) => best === 0],
  // An isolated spike loses λ / ‖h‖², which is 4πσ²λ.
  'priors/sparse': [
    'Each loses about the same amount',
    ([a, b, lost]) => a > b && near(lost, 12 * Math.PI * 1.44, 0.2),
  ],
  'iteration/ista': ['It is blurrier', ([estimate, frame]) => near(estimate, frame / 2, 0.2)],
  'iteration/slow': ['Less than half', ([a, b]) => a < b && b < 50],
  'iteration/fista': ['About 50', ([needed]) => near(needed, 50, 0.25)],
  'iteration/overshoot': ['It swings to and fro', ([goal, highest, swings]) => highest > goal && swings >= 3],
  'unrolling/layers': ['No: not half of the gain', ([short, long, black]) => short < (long + black) / 2],
  'unrolling/shape': ['It improves: the spikes grow', ([a, b, before, after]) => b > a + 20 && after > before],
  'unrolling/by-hand': ['Noise fills the background', ([a, b, before, after]) => b > a + 20 && after < before],
  'unrolling/train': ['Ahead', ([start, end, fista]) => start < fista && fista < end],
  'unrolling/depth': ['No, some make it worse', ([setbacks, score]) => setbacks > 1 && score > 35],
  'drnn/patch': ['None, or nearly', ([before, units, after]) => before > 10 && units === 64 && after <= 4],
  'drnn/unit': ['The soft threshold', ([gap]) => gap === 0],
  'drnn/linear': ['More than 10 dB', ([linear, trained]) => trained > linear + 10],
  // No fit can beat σ / √N by more than the luck of 100 frames.
  'blinking/precision': ['It about halves', ([a, b]) => near(a / b, 2, 0.35) && b > (0.85 * 130) / Math.sqrt(4000)],
  'blinking/pointillism': ['Only the positions', ([dip, limit]) => dip > 80 && limit === 260],
  'blinking/crowd': ['Fewer than before', ([a, of, b, lit, joint]) => b < a && lit === 8 * of && joint > lit / 2],
  'failures/width': ['Too wide', ([right, narrow, wide]) => right > narrow && narrow > wide + 3],
  'failures/path': ['Worse than the blurred frame', ([drawn, frame, right]) => drawn < frame && frame < right],
  // The smoothest part of the error is multiplied by 1 − ηL.
  'failures/stride': ['It blows up', ([before, after, growth]) => before > 25 && after < 0 && near(growth, 1.3, 0.05)],
  'failures/noise': ['Sharp spikes that are not there', ([a, b, fista]) => a <= 1 && b >= 10 && fista < b],
  'failures/kind': ['Nothing like the scene', ([lead, score, frame]) => lead > 5 && score < frame - 10],
  'failures/invention': ['Beads, in different places each time', ([beads, , again]) => beads >= 3 && again < beads],
};

export function numbersIn(text: string): number[] {
  return (text.match(/−?\d[\d,]*(\.\d+)?/g) ?? []).map((number) =>
    Number(number.replace('−', '-').replaceAll(',', '')),
  );
}
