import type { ReactNode } from 'react';
import { changeSettings, useSession } from '../shell/session.ts';
import { Picker } from '../ui/picker.tsx';

/** Which movie of the file is meant, where it has several. */
export function SeriesPickers({ channels, positions }: { channels: number; positions: number }): ReactNode {
  const settings = useSession((state) => state.settings);
  const series = [
    { key: 'channel', label: 'Channel', count: channels },
    { key: 'position', label: 'Position', count: positions },
  ] as const;
  return series
    .filter(({ count }) => count > 1)
    .map(({ key, label, count }) => (
      <Picker
        key={key}
        label={label}
        options={Array.from({ length: count }, (_, i) => `${i + 1} of ${count}`)}
        index={settings[key]}
        onChange={(index) => changeSettings({ [key]: index })}
      />
    ));
}
