import type { ReactNode } from 'react';

interface Props {
  label: string;
  /** Beside the label, in a few words. */
  note: string;
  isOn: boolean;
  isDisabled?: boolean;
  onChange(isOn: boolean): void;
}

export function Switch({ label, note, isOn, isDisabled, onChange }: Props): ReactNode {
  return (
    <label className="row switch">
      {label}
      <span className="grow note clipped">{note}</span>
      <input
        type="checkbox"
        role="switch"
        aria-label={label}
        aria-description={note}
        aria-checked={isOn}
        checked={isOn}
        disabled={isDisabled}
        onChange={(event) => onChange(event.target.checked)}
      />
    </label>
  );
}
