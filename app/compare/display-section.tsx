import type { ReactNode } from 'react';
import { isSigned, type Scale } from '../../src/core/view.ts';
import { useSession } from '../shell/session.ts';
import { Picker } from '../ui/picker.tsx';
import { COLOUR_MAPS, GREY, SIGNED_MAP } from '../viewer/colour-maps.ts';
import { Histogram } from '../viewer/histogram.tsx';
import { colourKindOf, useCompare } from './compare-state.ts';

const SCALE_NAMES: Record<Scale, string> = { input: 'Input', sources: 'Sources', residual: 'Residual', error: 'Error' };

export function DisplaySection(): ReactNode {
  const { answer, contrast, colourMaps } = useCompare();
  const kind = useSession(colourKindOf);
  const colourMap = answer?.colour ? GREY : colourMaps[kind];
  const drawn = answer?.panels.filter(({ histogram }) => histogram.length > 0) ?? [];
  return (
    <section>
      <div className="row">
        <h2 className="grow heading">Display</h2>
        {!answer?.colour && (
          <Picker
            label="Colour map"
            options={COLOUR_MAPS.map(({ name }) => name)}
            index={colourMap}
            onChange={(index) => useCompare.setState({ colourMaps: { ...colourMaps, [kind]: index } })}
          />
        )}
      </div>
      {answer &&
        [...new Set(drawn.map(({ scale }) => scale))].map((scale) => (
          <Histogram
            key={scale}
            name={scale === 'input' && kind === 'image' ? 'Image' : SCALE_NAMES[scale]}
            curves={drawn.filter((panel) => panel.scale === scale)}
            domain={answer.scales[scale].domain}
            range={contrast[scale] ?? answer.scales[scale].range}
            signed={isSigned(scale)}
            gradient={(isSigned(scale) ? SIGNED_MAP : COLOUR_MAPS[colourMap]).gradient}
            automatic={!contrast[scale]}
            onChange={(range) => useCompare.setState({ contrast: { ...contrast, [scale]: range } })}
          />
        ))}
    </section>
  );
}
