import type { ReactNode } from 'react';
import { formatLength } from '../../src/core/lengths.ts';
import { openTruth } from '../shell/open.ts';
import { kindOf, useSession } from '../shell/session.ts';
import { FileButton } from '../ui/file-button.tsx';
import { counted } from '../ui/format.ts';
import { Notices } from '../ui/notices.tsx';
import { SeriesPickers } from '../viewer/series-pickers.tsx';
import { useCompare } from './compare-state.ts';
import { DegradeControl } from './degrade-control.tsx';
import { SceneChoice } from './scene-choice.tsx';

export function StackSection(): ReactNode {
  const stack = useSession((state) => state.stack);
  const settings = useSession((state) => state.settings);
  const answer = useCompare((state) => state.answer);
  const isImage = useSession(kindOf) === 'image';
  if (!stack) return <section className="note">No stack is open yet.</section>;

  const { name, frames, width, height, sampleType, depth, pixelSizeNm, pixelSizeSource } = stack;
  const notices = new Set([...stack.notices, ...(answer?.calibration?.notices ?? [])]);
  if (depth > 1) notices.add(`The ${depth} z-planes are processed one by one, as 2D frames.`);
  return (
    <section aria-label="Stack">
      <div>
        <h2 className="stack-name clipped" title={name}>
          {name}
        </h2>
        <p className="note">
          {counted(frames, 'frame')} · {width} × {height} · {sampleType}
          {stack.colour && ' · colour'}
        </p>
        <p className="note">
          {pixelSizeNm === null
            ? 'Pixel size not in the file'
            : `${formatLength(pixelSizeNm)} pixels (${pixelSizeSource})`}
        </p>
      </div>
      <SceneChoice />
      <Notices notices={notices} />
      <SeriesPickers channels={answer?.colour ? 1 : stack.channels} positions={stack.positions} />
      {!settings.degrade && (
        <div className="row">
          <span className="grow clipped note">
            {answer?.truthName ? `Truth: ${answer.truthName}` : 'No ground truth'}
          </span>
          <FileButton className="button small" multiple onFiles={openTruth}>
            Load truth
          </FileButton>
        </div>
      )}
      {(isImage || settings.degrade) && <DegradeControl />}
    </section>
  );
}
