import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { METHOD_NAMES, METHODS } from '../../src/core/settings.ts';
import type { ExportRequest } from '../../src/engine/api.ts';
import { MenuButton, type MenuEntry } from '../ui/menu-button.tsx';
import { Swatch } from '../ui/panel-style.tsx';
import { useView } from '../viewer/view.ts';
import { cancelProcessing, processStack, useProcessing } from './process-stack.ts';
import { kindOf, needsPsf, useSession } from './session.ts';

const STAGES = { training: 'waiting for training, step', restoring: 'restoring,' };

export function ProcessControl({ isDisabled }: { isDisabled: boolean }): ReactNode {
  const run = useProcessing((state) => state.run);
  const single = useSession((state) => state.stack?.frames === 1);
  const isImage = useSession(kindOf) === 'image';
  const lacksPsf = useSession(needsPsf);
  const frame = useView((state) => state.frame);
  if (run) {
    const { id, method, progress } = run;
    return (
      <div className="row processing">
        <span>
          {METHOD_NAMES[method]}:{' '}
          {progress ? `${STAGES[progress.stage]} ${progress.done} of ${progress.total}` : 'preparing'}
        </span>
        <progress
          aria-label="Processing"
          style={{ color: `var(--${method})` }}
          value={progress?.done ?? 0}
          max={progress?.total}
        />
        {/* It replaces the button that had the focus. */}
        <Button className="button" autoFocus onPress={() => cancelProcessing(id)}>
          Cancel
        </Button>
      </div>
    );
  }
  const itemsFor = (output: ExportRequest['output']): MenuEntry[] =>
    METHODS.map((method) => ({
      label: METHOD_NAMES[method],
      mark: <Swatch id={method} />,
      run: () => processStack(method, output),
    }));
  const sections = [
    { title: single ? 'As float32 TIFF' : 'Every frame, as float32 TIFF', items: itemsFor({ format: 'tiff' }) },
  ];
  if (isImage) {
    sections.push({
      title: single ? 'As PNG' : `Frame ${frame + 1}, as PNG`,
      items: itemsFor({ format: 'png', frame }),
    });
  }
  const label = single ? 'Process picture' : 'Process stack';
  return (
    <MenuButton label={label} className="button primary" isDisabled={isDisabled || lacksPsf} sections={sections} />
  );
}
