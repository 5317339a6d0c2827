// Pictures and curves as all lessons draw them.
import { METHOD_NAMES, type Method } from '../../../src/core/settings.ts';
import type { Plane } from '../../../src/core/stack.ts';
import type { PanelId, Point } from '../../../src/core/view.ts';
import type { Restored } from '../../../src/engine/learn/api.ts';
import { PANEL_DASHES } from '../../ui/panel-style.tsx';
import type { Mark, Picture, Plot } from '../lesson.ts';
import { decibels, rowOf } from './measures.ts';
import { evenly } from './scenes.ts';

type Series = Plot['series'][number];

/** Light on black, from 0 to `top`. */
export function glow(title: string, plane: Plane, top: number, more?: Partial<Picture>): Picture {
  return { title, plane, colours: 'light', range: [0, top], ...more };
}

export function photo(title: string, plane: Plane, more?: Partial<Picture>): Picture {
  return { title, plane, colours: 'grey', range: [0, 255], ...more };
}

export function signed(title: string, plane: Plane, reach: number, more?: Partial<Picture>): Picture {
  return { title, plane, colours: 'signed', range: [-reach, reach], ...more };
}

/** The true spikes, which the knob named `spikes` changes. */
export function editableScene(truth: Plane, more?: Partial<Picture>): Picture {
  return glow('Scene', truth, 255, { edits: 'spikes', ...more });
}

/** A method's spikes, with their score. */
export function result(method: Method, { estimate, psnr }: Restored, more?: Partial<Picture>): Picture {
  return glow(METHOD_NAMES[method], estimate, 255, { method, note: `PSNR ${decibels(psnr)}`, ...more });
}

export function marked(shape: 'ring' | 'cross' | 'dot', points: Point[]): Mark[] {
  return points.map(({ x, y }) => ({ shape, x, y }));
}

/** In the colour and dash that `id` has everywhere in the app. */
export function curve(id: PanelId, label: string, values: Series['values'], more?: Partial<Series>): Series {
  return { label, values, colour: id, dash: PANEL_DASHES[id], ...more };
}

/** For what is no method's: the curve to look at, one to set against it, and the truth behind both. */
export function main(label: string, values: Series['values'], more?: Partial<Series>): Series {
  return { label, values, colour: 'accent', ...more };
}

export function other(label: string, values: Series['values'], more?: Partial<Series>): Series {
  return { label, values, colour: 'truth', dash: [6, 3], width: 1.25, ...more };
}

export function backdrop(label: string, values: Series['values']): Series {
  return { label, values, colour: 'edge', width: 4 };
}

export function stems(label: string, values: number[], more?: Partial<Series>): Series {
  return { label, values: values.map((value) => value || null), colour: 'truth', shape: 'stems', ...more };
}

/** The true spikes along one row, and what methods make of them. */
export function rowPlot(truth: Plane, y: number, series: Series[], more?: Partial<Plot>): Plot {
  return {
    label: 'Along the dashed row',
    x: evenly(0, truth.width - 1),
    xAxis: { label: 'Pixel', whole: true },
    series: [stems('Scene', rowOf(truth, y)), ...series],
    ...more,
  };
}
