import type { ReactNode } from 'react';
import { ToggleButton, ToggleButtonGroup } from 'react-aria-components';

interface Props<Id> {
  label: string;
  options: { id: Id; label: string }[];
  value: Id;
  onChange(id: Id): void;
}

export function Segmented<Id extends string>({ label, options, value, onChange }: Props<Id>): ReactNode {
  return (
    <ToggleButtonGroup className="segmented" aria-label={label} disallowEmptySelection selectedKeys={[value]}>
      {options.map((option) => (
        <ToggleButton key={option.id} id={option.id} onPress={() => onChange(option.id)}>
          {option.label}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
