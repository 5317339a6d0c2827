import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { METHOD_NAMES, METHODS, type Method } from '../../src/core/settings.ts';
import { counted } from '../ui/format.ts';
import { MenuButton } from '../ui/menu-button.tsx';
import { Swatch } from '../ui/panel-style.tsx';
import { cancelProcessing, processStack, useProcessing } from './process-stack.ts';
import { useSession } from './session.ts';

const STAGES = { training: 'waiting for training, step', restoring: 'frame' };

export function ProcessControl({ isDisabled }: { isDisabled: boolean }): ReactNode {
  const run = useProcessing((state) => state.run);
  const { iterations, layers } = useSession((state) => state.settings);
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
  const proximal = counted(iterations, 'iteration');
  const details: Record<Method, string> = {
    ista: proximal,
    fista: proximal,
    bd2n2: counted(layers, 'layer'),
    drnn: 'Patch network',
  };
  const items = METHODS.map((method) => ({
    label: METHOD_NAMES[method],
    detail: `${details[method]}, to a float32 TIFF`,
    mark: <Swatch id={method} />,
    run: () => processStack(method),
  }));
  return <MenuButton label="Process stack" primary isDisabled={isDisabled} items={items} />;
}
