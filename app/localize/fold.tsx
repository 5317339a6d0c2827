import type { ReactNode } from 'react';
import { Icon } from '../ui/icon.tsx';

/** Controls that are a click away. `gist` says what they are set to. */
export function Fold({ title, gist, children }: { title: string; gist?: string; children: ReactNode }): ReactNode {
  return (
    <details className="fold">
      <summary className="row">
        <Icon name="down" />
        {title}
        <span className="grow note clipped">{gist}</span>
      </summary>
      <div>{children}</div>
    </details>
  );
}
