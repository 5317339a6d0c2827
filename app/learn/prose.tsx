import type { ReactNode } from 'react';
import { Equation } from '../ui/equation.tsx';

const MARKUP = /(\$[^$]+\$[.,:;]?|\*\*[^*]+\*\*)/;

/** Text in which `$…$` is TeX and `**…**` is strong. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split(MARKUP).map((part, index) => {
    const key = `${index} ${part}`;
    if (index % 2 === 0) return part;
    if (part.startsWith('**')) return <strong key={key}>{part.slice(2, -2)}</strong>;
    const [, tex, punctuation] = part.split('$');
    return (
      <span key={key} className="unbroken">
        <Equation inline tex={tex} />
        {punctuation}
      </span>
    );
  });
}
