import { type ReactNode, useEffect, useState } from 'react';
import { Dialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import { messageOf } from '../../src/core/errors.ts';
import type { Dictionary } from '../../src/core/model.ts';
import { callEngine } from '../shell/engine-client.ts';
import { useSession } from '../shell/session.ts';
import { GreyCanvas } from '../ui/grey-canvas.tsx';
import { IconButton } from '../ui/icon-button.tsx';

const MOSAICS: [keyof Dictionary, string, string][] = [
  ['patterns', 'Input patterns', 'The blurred patch that excites each unit most.'],
  ['atoms', 'Atoms', 'What the unit then adds to the sharp patch.'],
  ['blurredAtoms', 'Blurred atoms', 'The atoms under the PSF, to compare with the patterns.'],
];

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
          <Mosaics />
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

function Mosaics(): ReactNode {
  const [dictionary, setDictionary] = useState<Dictionary>();
  const [failure, setFailure] = useState<string>();
  useEffect(() => {
    callEngine<Dictionary>(async (engine) => engine.dictionary(useSession.getState().settings)).then(
      setDictionary,
      (error) => setFailure(messageOf(error)),
    );
  }, []);
  if (!dictionary) return <p role="status">{failure ?? 'Computing…'}</p>;
  if (dictionary.atoms.length === 0) return <p role="status">This network has no nonlinear units to show.</p>;
  const gridTemplateColumns = `repeat(${Math.floor(Math.sqrt(dictionary.atoms.length))}, 1fr)`;
  return (
    <div className="mosaics">
      {MOSAICS.map(([key, title, meaning]) => (
        <figure key={key}>
          <div role="img" aria-label={title} style={{ gridTemplateColumns }}>
            {[...dictionary[key].entries()].map(([unit, plane]) => (
              <GreyCanvas key={unit} plane={plane} />
            ))}
          </div>
          <figcaption>
            <strong>{title}</strong>
            <p className="note">{meaning}</p>
          </figcaption>
        </figure>
      ))}
    </div>
  );
}
