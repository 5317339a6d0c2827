import * as v from 'valibot';
import { finite } from '../../src/core/schemas.ts';
import { METHODS } from '../../src/core/settings.ts';
import { useCompare } from '../compare/compare-state.ts';
import { pixelAt } from '../viewer/camera.ts';
import { COLOUR_MAPS } from '../viewer/colour-maps.ts';
import { type Line, useView } from '../viewer/view.ts';
import type { Adapter } from './adapter.ts';
import { ColourMapSchema, colourMapNamed, PointSchema, readView, ViewSchema, writeView } from './view-link.ts';

const RangeSchema = v.pipe(
  v.strictTuple([finite, finite]),
  v.check(([low, high]) => low < high, 'The range must rise'),
);

const schema = v.strictObject({
  panels: v.pipe(
    v.array(v.picklist(['blurred', 'truth', ...METHODS])),
    v.length(4),
    v.check((panels) => new Set(panels).size === panels.length, 'The panels must differ'),
  ),
  mode: v.picklist(['result', 'residual', 'error']),
  colourMaps: v.strictObject({ spikes: ColourMapSchema, image: ColourMapSchema }),
  contrast: v.record(v.picklist(['input', 'sources', 'residual', 'error']), v.optional(RangeSchema)),
  line: v.nullable(v.strictTuple([PointSchema, PointSchema])),
  view: ViewSchema,
});

export const adapter: Adapter<v.InferOutput<typeof schema>> = {
  schema,
  stores: [useCompare, useView],
  read() {
    const { panels, mode, colourMaps, contrast } = useCompare.getState();
    const [spikes, image] = [colourMaps.spikes, colourMaps.image].map((index) => COLOUR_MAPS[index].name);
    return { panels, mode, colourMaps: { spikes, image }, contrast, line: useView.getState().line, view: readView() };
  },
  write({ colourMaps, line, view, ...rest }, stack) {
    const [spikes, image] = [colourMaps.spikes, colourMaps.image].map(colourMapNamed);
    useCompare.setState({ ...rest, colourMaps: { spikes, image } });
    if (!stack) return;
    writeView(view, stack);
    useView.setState({ line: line && (line.map((end) => pixelAt(end, stack)) as Line) });
  },
  reset() {
    const { panels, colourMaps } = useCompare.getInitialState();
    useCompare.setState({ panels, colourMaps });
  },
};
