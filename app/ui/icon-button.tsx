import type { ReactNode } from 'react';
import { Button, type ButtonProps, Tooltip, TooltipTrigger } from 'react-aria-components';
import { Icon, type IconName } from './icon.tsx';

export function IconButton({ icon, label, ...props }: { icon: IconName; label: string } & ButtonProps): ReactNode {
  return (
    <TooltipTrigger delay={500}>
      <Button className="button quiet square" aria-label={label} {...props}>
        <Icon name={icon} />
      </Button>
      <Tooltip className="floating tooltip" offset={6}>
        {label}
      </Tooltip>
    </TooltipTrigger>
  );
}
