import type { ReactNode } from 'react';
import { Dialog, DialogTrigger, Heading, Popover } from 'react-aria-components';
import { significant } from '../../src/core/statistics.ts';
import { useSession } from '../shell/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { KEY_HELP } from './keys.ts';
import { fit, ZOOM_STEP, zoom } from './navigation.ts';
import { cameraOf, useView } from './view.ts';

export function ZoomControl(): ReactNode {
  const stack = useSession((state) => state.stack);
  const magnification = useView((state) => cameraOf(state, stack)?.zoom);
  return (
    <div className="row zoom-control">
      <IconButton icon="minus" label="Zoom out" onPress={() => zoom(1 / ZOOM_STEP)} />
      <span className="note">{magnification && `${significant(magnification, 2)}×`}</span>
      <IconButton icon="plus" label="Zoom in" onPress={() => zoom(ZOOM_STEP)} />
      <IconButton icon="fit" label="Fit the frame" onPress={fit} />
      <DialogTrigger>
        <IconButton icon="keys" label="Pointer and keys" />
        <Popover className="floating" placement="top end">
          <Dialog className="key-help">
            <Heading slot="title">In a panel</Heading>
            <dl>
              {KEY_HELP.map(([keys, effect]) => (
                <div key={keys}>
                  <dt>{keys}</dt>
                  <dd>{effect}</dd>
                </div>
              ))}
            </dl>
          </Dialog>
        </Popover>
      </DialogTrigger>
    </div>
  );
}
