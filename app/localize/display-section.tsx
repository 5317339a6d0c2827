import type { ReactNode } from 'react';
import { Picker } from '../ui/picker.tsx';
import { Setting } from '../ui/setting.tsx';
import { geometricStops } from '../ui/stop-slider.tsx';
import { COLOUR_MAPS } from '../viewer/colour-maps.ts';
import { Fold } from './fold.tsx';
import { useLocalize } from './localize-state.ts';

const STOPS = geometricStops(0.1, 10);

export function DisplaySection(): ReactNode {
  const { colourMap, brightness } = useLocalize();
  return (
    <section aria-label="Display">
      <Fold title="Display" gist={`${COLOUR_MAPS[colourMap].name}, brightness ${brightness}`}>
        <Picker
          label="Colour map"
          options={COLOUR_MAPS.map(({ name }) => name)}
          index={colourMap}
          onChange={(index) => useLocalize.setState({ colourMap: index })}
        />
        <Setting
          label="Brightness"
          value={brightness}
          least={0.01}
          most={100}
          stops={STOPS}
          onChange={(value) => useLocalize.setState({ brightness: value })}
        />
      </Fold>
    </section>
  );
}
