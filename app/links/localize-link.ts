import * as v from 'valibot';
import { wholeNumber } from '../../src/core/schemas.ts';
import { DEFAULT_LOCALIZE_VIEW, TABS, useLocalize } from '../localize/localize-state.ts';
import { COLOUR_MAPS } from '../viewer/colour-maps.ts';
import { useView } from '../viewer/view.ts';
import type { Adapter } from './adapter.ts';
import { between } from './between.ts';
import { ColourMapSchema, colourMapNamed, readView, ViewSchema, writeView } from './view-link.ts';

const EndSchema = v.strictObject({ x: between(-1e5, 1e5), y: between(-1e5, 1e5) });

const schema = v.strictObject({
  shown: v.picklist(['figure', 'frame']),
  baseline: v.boolean(),
  enlarged: v.nullable(wholeNumber(0, 2)),
  tab: v.picklist(TABS),
  drawerOpen: v.boolean(),
  line: v.nullable(
    v.pipe(
      v.strictObject({ from: EndSchema, to: EndSchema, width: between(0.005, 201) }),
      v.check(({ from, to }) => from.x !== to.x || from.y !== to.y, 'The line must have a length'),
    ),
  ),
  colourMap: ColourMapSchema,
  brightness: between(0.01, 100),
  view: ViewSchema,
});

export const adapter: Adapter<v.InferOutput<typeof schema>> = {
  schema,
  stores: [useLocalize, useView],
  read() {
    const { view: shown, baseline, enlarged, tab, drawerOpen, line, colourMap, brightness } = useLocalize.getState();
    const look = { colourMap: COLOUR_MAPS[colourMap].name, brightness };
    return { shown, baseline, enlarged, tab, drawerOpen, line, ...look, view: readView() };
  },
  write({ shown, colourMap, view, ...rest }, stack) {
    useLocalize.setState({ ...DEFAULT_LOCALIZE_VIEW, ...rest, view: shown, colourMap: colourMapNamed(colourMap) });
    if (stack) writeView(view, stack);
  },
  reset: () => useLocalize.setState(DEFAULT_LOCALIZE_VIEW),
};
