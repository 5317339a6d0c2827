import type { ReactNode } from 'react';
import { Button, Menu, MenuItem, MenuTrigger, Popover, Text } from 'react-aria-components';
import { Icon } from './icon.tsx';

interface Props {
  label: string;
  primary?: boolean;
  isDisabled?: boolean;
  items: { label: string; detail: string; mark?: ReactNode; run(): void }[];
}

export function MenuButton({ label, primary, isDisabled, items }: Props): ReactNode {
  return (
    <MenuTrigger>
      <Button className={primary ? 'button primary' : 'button'} isDisabled={isDisabled}>
        {label}
        <Icon name="down" />
      </Button>
      <Popover className="floating" offset={4}>
        <Menu className="menu">
          {items.map((item) => (
            <MenuItem key={item.label} textValue={item.label} onAction={item.run}>
              <Text slot="label">
                {item.mark}
                {item.label}
              </Text>
              <Text slot="description">{item.detail}</Text>
            </MenuItem>
          ))}
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}
