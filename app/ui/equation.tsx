import { lazy, type ReactNode, Suspense } from 'react';

export interface EquationProps {
  /** TeX. `\term{name}{…}` marks a part, which can then be highlighted and pointed at. */
  tex: string;
  /** Within a line of text. */
  inline?: boolean;
  /** The names of the terms to highlight. */
  highlight?: string | readonly string[] | null;
  /** The term under the pointer, or null as it leaves. Give the keyboard another way to the same thing. */
  onHover?(term: string | null): void;
  onPick?(term: string): void;
}

const Typeset = lazy(() => import('./typeset.tsx'));

/** Typeset mathematics. KaTeX and its fonts load with the first one. */
export function Equation(props: EquationProps): ReactNode {
  return (
    <Suspense fallback={<span className="equation" data-inline={props.inline ?? false} aria-busy="true" />}>
      <Typeset {...props} />
    </Suspense>
  );
}
