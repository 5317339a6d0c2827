import type { ReactNode } from 'react';
import { useSession } from '../shell/session.ts';
import { counted } from '../ui/format.ts';
import { Notices } from '../ui/notices.tsx';
import { Setting } from '../ui/setting.tsx';
import { SeriesPickers } from '../viewer/series-pickers.tsx';
import { changeChoices, pixelSizeOf } from './localize-state.ts';

export function MovieSection(): ReactNode {
  const stack = useSession((state) => state.stack);
  const settings = useSession((state) => state.settings);
  const pixelSizeNm = useSession(pixelSizeOf);
  if (!stack) return null;
  const { name, frames, width, height } = stack;
  const given = settings.localize.pixelSizeNm !== null;
  return (
    <section aria-label="Movie">
      <div>
        <h2 className="stack-name clipped" title={name}>
          {name}
        </h2>
        <p className="note">
          {counted(frames, 'frame')} · {width} × {height}
        </p>
      </div>
      <div className={pixelSizeNm === null ? 'wanted' : undefined}>
        <Setting
          label="Pixel size, nm"
          value={pixelSizeNm}
          least={0.1}
          most={1e5}
          origin={given ? 'given' : (stack.pixelSizeSource ?? 'Not in the file. Give it as it is in the sample.')}
          onAutomatic={given && stack.pixelSizeNm !== null ? () => changeChoices({ pixelSizeNm: null }) : undefined}
          onChange={(value) => changeChoices({ pixelSizeNm: value })}
        />
      </div>
      <SeriesPickers {...stack} />
      <Notices notices={stack.notices} />
    </section>
  );
}
