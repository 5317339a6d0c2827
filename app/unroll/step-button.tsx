import type { ReactNode } from 'react';
import { Button, type ButtonProps } from 'react-aria-components';

export function StepButton({ label, back, ...props }: { label: string; back?: boolean } & ButtonProps): ReactNode {
  return (
    <Button className="button quiet square" aria-label={label} {...props}>
      <svg className="icon" viewBox="0 0 16 16" aria-hidden="true">
        <path d={back ? 'M10 3.5 5.5 8l4.5 4.5' : 'M6 3.5 10.5 8 6 12.5'} />
      </svg>
    </Button>
  );
}
