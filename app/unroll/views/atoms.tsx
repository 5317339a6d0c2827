import type { ReactNode } from 'react';
import type { Dictionary } from '../../../src/core/model.ts';
import { callEngine } from '../../shell/engine-client.ts';
import { useSession } from '../../shell/session.ts';
import { ViewHeading } from '../controls.tsx';
import { Mosaics } from '../mosaics.tsx';
import { type Recording, useRecording } from '../recording.ts';
import { useAnswer } from '../use-answer.ts';

export function AtomsView({ recording: { id } }: { recording: Recording }): ReactNode {
  const news = useRecording((state) => state.news);
  const file = useSession((state) => state.inputs.models.drnn);
  const { value, failure } = useAnswer(JSON.stringify([id, news, file?.name, file?.lastModified]), () =>
    callEngine<Dictionary>((engine) => engine.unroll.dictionary()),
  );
  return (
    <>
      <ViewHeading title="What DRNN has learnt: units that look for a blurred atom, and draw it sharp" />
      <p className="words">
        The DRNN paper’s Figure 4, for the network in use. Each unit of the last hidden layer has the same place in all
        three mosaics, and each tile its own contrast.
      </p>
      <div className="atoms-box">
        {value ? (
          <Mosaics dictionary={value} />
        ) : (
          <p className="unroll-waiting" role="status">
            {failure ?? 'Finding what excites each unit…'}
          </p>
        )}
      </div>
    </>
  );
}
