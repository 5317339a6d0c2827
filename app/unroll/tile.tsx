import type { ComponentProps, ReactNode } from 'react';
import { PlaneView } from './plane-view.tsx';

interface Props extends ComponentProps<typeof PlaneView> {
  label: string;
  /** In place of the label, above the picture. */
  title?: ReactNode;
  /** A number or two, opposite the title. */
  figures?: ReactNode;
}

/** A picture with its caption. */
export function Tile({ title, figures, ...plane }: Props): ReactNode {
  return (
    <figure className="tile" aria-label={plane.label}>
      <figcaption className="row">
        <strong className="row">{title ?? plane.label}</strong>
        {figures && <span className="tile-figures">{figures}</span>}
      </figcaption>
      <PlaneView {...plane} />
    </figure>
  );
}
