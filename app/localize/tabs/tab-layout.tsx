import type { ReactNode } from 'react';

/** A few words on the left, and what they are about on the right. */
export function Beside({
  words,
  outdated,
  children,
}: {
  words: ReactNode;
  outdated?: boolean;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="beside" data-outdated={outdated} aria-busy={outdated}>
      <div className="beside-words">{words}</div>
      {children}
    </div>
  );
}

export function NoTable({ children }: { children: string }): ReactNode {
  return <p className="no-table note">{children}</p>;
}
