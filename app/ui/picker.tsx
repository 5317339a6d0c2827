import type { ReactNode } from 'react';

interface Props {
  label: string;
  options: string[];
  index: number;
  onChange(index: number): void;
}

export function Picker({ label, options, index, onChange }: Props): ReactNode {
  return (
    <label className="row">
      <span className="grow">{label}</span>
      <select className="field" value={options[index]} onChange={(event) => onChange(event.target.selectedIndex)}>
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </label>
  );
}
