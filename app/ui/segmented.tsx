import type { ReactNode } from 'react';
import { ToggleButton, ToggleButtonGroup } from 'react-aria-components';

interface Props<Id> {
  label: string;
  options: { id: Id; label: string; mark?: ReactNode }[];
  value: Id | undefined;
  className?: string;
  onChange(id: Id): void;
}

export function Segmented<Id extends string>({
  label,
  options,
  value,
  className = 'segmented',
  onChange,
}: Props<Id>): ReactNode {
  return (
    <ToggleButtonGroup
      className={className}
      aria-label={label}
      disallowEmptySelection
      selectedKeys={value ? [value] : []}
    >
      {options.map((option) => (
        <ToggleButton key={option.id} id={option.id} onPress={() => onChange(option.id)}>
          {option.mark}
          {option.label}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
