import { type ReactNode, useEffect, useState } from 'react';
import { Dialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import { messageOf } from '../../src/core/errors.ts';
import type { Dictionary } from '../../src/core/model.ts';
import { callEngine } from '../shell/engine-client.ts';
import { useSession } from '../shell/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { Mosaics } from '../unroll/mosaics.tsx';

/** The DRNN paper's Figure 4, for the network in use. Loaded on demand. */
export default function DictionaryDialog({ onClose }: { onClose(): void }): ReactNode {
  return (
    <ModalOverlay className="overlay" isOpen isDismissable onOpenChange={onClose}>
      <Modal className="floating">
        <Dialog className="dictionary">
          <div className="row">
            <Heading slot="title" className="grow">
              What DRNN has learnt
            </Heading>
            <IconButton icon="close" label="Close" onPress={onClose} />
          </div>
          <p className="note">
            A tile for each of the last hidden layer's units that best match their own atom, in the same place in all
            three mosaics. Each tile has its own contrast.
          </p>
          <InUse />
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

function InUse(): ReactNode {
  const [dictionary, setDictionary] = useState<Dictionary>();
  const [failure, setFailure] = useState<string>();
  useEffect(() => {
    callEngine<Dictionary>(async (engine) => engine.dictionary(useSession.getState().settings)).then(
      setDictionary,
      (error) => setFailure(messageOf(error)),
    );
  }, []);
  if (!dictionary) return <p role="status">{failure ?? 'Computing…'}</p>;
  return <Mosaics dictionary={dictionary} />;
}
