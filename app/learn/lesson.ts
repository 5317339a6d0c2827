// What a lesson is made of. docs/learn.md says how to write one.
import type { Curve } from '../../src/core/activation.ts';
import type { Plane } from '../../src/core/stack.ts';
import type { PanelId, Point, Range } from '../../src/core/view.ts';
import type { LearnApi, Spike } from '../../src/engine/learn/api.ts';
import type { Sketch } from '../psf/sketch.ts';
import type { LinePlotProps, PlotSeries } from '../ui/line-plot.tsx';

/** A control. `spikes` and `pixel` are worked on the picture that `edits` them, a sketch has a pad and a curve a plot. */
export type Knob = { label: string } & (
  | { kind: 'slider'; start: number; stops: number[]; unit?: string; plays?: boolean }
  | { kind: 'choice'; start: string; options: string[] }
  | { kind: 'spikes'; start: Spike[]; side: number }
  | { kind: 'pixel'; start: Point; side: number }
  | { kind: 'sketch'; start: Sketch }
  /** `ghost` is the soft threshold that is drawn behind it. */
  | { kind: 'curve'; start: Curve; ghost: number }
);

export type Values = Record<string, Knob['start']>;

type ValuesOf<Knobs extends Record<string, Knob>> = {
  [Name in keyof Knobs]: (Knob & { kind: Knobs[Name]['kind'] })['start'];
};

/** In the picture's pixels, whose centres have whole coordinates. */
export type Mark =
  | ({ shape: 'ring' | 'cross' | 'dot' } & Point)
  | ({ shape: 'box'; side: number } & Point)
  | { shape: 'row'; y: number }
  | { shape: 'scale bar'; length: number; label: string };

/** Whatever is `secret` is covered until the student has made a prediction. */
export interface Picture {
  title: string;
  plane: Plane;
  colours: 'light' | 'grey' | 'signed';
  /** The values at the ends of the colour map. A picture that is only a ground for marks has none. */
  range?: Range;
  /** Under the picture. It is also part of what a screen reader says. */
  note?: string;
  /** Gives the title that method's colour and dash. */
  method?: PanelId;
  /** The term of the step's equation that it shows. */
  term?: string;
  marks?: Mark[];
  /** The name of a knob. */
  edits?: string;
  secret?: boolean;
}

export interface Plot extends Pick<LinePlotProps, 'label' | 'x' | 'xAxis' | 'yAxis' | 'rightAxis' | 'marker'> {
  series: (PlotSeries & { secret?: boolean })[];
  /** The name of a slider that a press on the plot moves. */
  sets?: string;
  secret?: boolean;
}

type Facts = Record<string, number>;

export interface Figure<Known extends Facts = Facts> {
  pictures?: Picture[];
  plots?: Plot[];
  /** The numbers that the explanation quotes and the answer rests on. */
  facts: Known;
}

/** In prose, `$…$` is TeX and `**…**` is strong. */
export interface Step<Set extends Values = Values, Known extends Facts = Facts> {
  /** Stored in links, as are the knobs' names: keep them. */
  id: string;
  title: string;
  text: string;
  equation?: string;
  /** The seed changes nothing, so its button is hidden. */
  noiseless?: boolean;
  /** At most three. */
  knobs: Record<string, Knob>;
  figure(lab: LearnApi, values: Set & { seed: number }): Promise<Figure<Known>>;
  question: string;
  options: string[];
  /** Counts from 0. */
  answer: number;
  /** The change that the question asks about. These knobs are locked until the prediction, and then move. */
  change?: Partial<Set>;
  /** Both take the facts at the start and after the change. The tests require `check`, under several seeds. */
  check(before: Known, after: Known): boolean;
  explain(before: Known, after: Known): string;
  /** What to try next. */
  invitation: string;
}

export interface Lesson {
  id: string;
  /** For its tab. */
  name: string;
  title: string;
  steps: Step[];
}

/** Only ties the types of a step's knobs and facts together. */
export function step<Knobs extends Record<string, Knob>, Known extends Facts>(
  definition: Step<ValuesOf<Knobs>, Known> & { knobs: Knobs },
): Step {
  return definition;
}

export function startOf({ knobs }: Step): Values {
  return Object.fromEntries(Object.entries(knobs).map(([name, { start }]) => [name, start]));
}

export function nearestStop(stops: number[], value: number, inRatio = false): number {
  const distance = (stop: number): number => Math.abs(inRatio ? Math.log(stop / value) : stop - value);
  return stops.reduce((best, stop) => (distance(stop) < distance(best) ? stop : best));
}

/** The values that the question asks about. */
export function askedOf(step: Step): Values {
  return { ...startOf(step), ...step.change } as Values;
}

export function figureOf(lab: LearnApi, step: Step, values: Values, seed: number): Promise<Figure> {
  return step.figure(lab, { ...values, seed });
}

/** For `check` and `explain`. */
export async function evidenceOf(lab: LearnApi, step: Step, seed: number): Promise<[before: Facts, after: Facts]> {
  const before = await figureOf(lab, step, startOf(step), seed);
  return [before.facts, (await figureOf(lab, step, askedOf(step), seed)).facts];
}
