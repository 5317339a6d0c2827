import './figures.css';
import type { ReactNode } from 'react';
import type { Dictionary } from '../../src/core/model.ts';
import { GreyCanvas } from '../ui/grey-canvas.tsx';

const MOSAICS: [keyof Dictionary, string, string][] = [
  ['patterns', 'Input patterns', 'The blurred patch that excites each unit most.'],
  ['atoms', 'Atoms', 'What the unit then adds to the sharp patch.'],
  ['blurredAtoms', 'Blurred atoms', 'The atoms under the PSF, to compare with the patterns.'],
];

/** The DRNN paper's Figure 4. */
export function Mosaics({ dictionary }: { dictionary: Dictionary }): ReactNode {
  const units = dictionary.atoms.length;
  if (units === 0) return <p role="status">This network has no nonlinear units to show.</p>;
  const gridTemplateColumns = `repeat(${Math.floor(Math.sqrt(units))}, 1fr)`;
  return (
    <div className="unit-mosaics">
      {MOSAICS.map(([key, title, meaning]) => (
        <figure key={key}>
          <div role="img" aria-label={`${title}: a tile for each of ${units} units`} style={{ gridTemplateColumns }}>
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
