import 'katex/dist/katex.min.css';
import katex from 'katex';
import { type PointerEvent, type ReactNode, useLayoutEffect, useRef } from 'react';
import type { EquationProps } from './equation.tsx';

export default function Typeset({ tex, inline = false, highlight, onHover, onPick }: EquationProps): ReactNode {
  const element = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    katex.render(tex, element.current as HTMLElement, {
      displayMode: !inline,
      macros: { '\\term': '\\htmlData{term=#1}{#2}' },
      trust: ({ command }) => command === '\\htmlData',
      strict: (code: string) => (code === 'htmlExtension' ? 'ignore' : 'warn'),
    });
  }, [tex, inline]);
  useLayoutEffect(() => {
    const lit = [highlight].flat();
    for (const term of element.current?.querySelectorAll<HTMLElement>('[data-term]') ?? []) {
      term.toggleAttribute('data-lit', lit.includes(term.dataset.term));
    }
  });
  return (
    <span
      ref={element}
      className="equation"
      data-inline={inline}
      data-pickable={onPick !== undefined}
      onPointerOver={(event) => onHover?.(termAt(event))}
      onPointerLeave={() => onHover?.(null)}
      onPointerUp={(event) => {
        const term = termAt(event);
        if (term) onPick?.(term);
      }}
    />
  );
}

function termAt({ target }: PointerEvent): string | null {
  return (target as HTMLElement).closest<HTMLElement>('[data-term]')?.dataset.term ?? null;
}
