import type { ReactNode } from 'react';
import { Button, Header, Menu, MenuItem, MenuSection, MenuTrigger, Popover, Text } from 'react-aria-components';
import { Icon } from './icon.tsx';

export interface MenuEntry {
  label: string;
  detail?: string;
  mark?: ReactNode;
  run(): void;
}

interface Props {
  label: ReactNode;
  /** For a screen reader, where the label does not say what the menu is for. */
  name?: string;
  className?: string;
  isDisabled?: boolean;
  /** Side by side. */
  sections: { title?: string; items: MenuEntry[] }[];
}

export function MenuButton({ label, name, className = 'button', isDisabled, sections }: Props): ReactNode {
  return (
    <MenuTrigger>
      <Button className={className} aria-label={name} isDisabled={isDisabled}>
        {label}
        <Icon name="down" />
      </Button>
      <Popover className="floating" offset={4}>
        <Menu className="menu-sections">
          {sections.map(({ title, items }) => (
            <MenuSection key={title ?? ''} className="menu">
              {title && <Header>{title}</Header>}
              {items.map((item) => (
                <MenuItem key={item.label} textValue={item.label} onAction={item.run}>
                  <Text slot="label">
                    {item.mark}
                    {item.label}
                  </Text>
                  {item.detail && <Text slot="description">{item.detail}</Text>}
                </MenuItem>
              ))}
            </MenuSection>
          ))}
        </Menu>
      </Popover>
    </MenuTrigger>
  );
}
