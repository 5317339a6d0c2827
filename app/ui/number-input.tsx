import { type ReactNode, useState } from 'react';
import { clamp } from '../../src/core/statistics.ts';
import { formatValue } from './format.ts';

export interface NumberInputProps {
  label: string;
  /** Undefined while it is not known yet, and null while it is the user's to give. */
  value: number | null | undefined;
  least?: number;
  most?: number;
  whole?: boolean;
  onChange(value: number): void;
}

/**
 * Takes effect on Enter or on leaving, and only if something was typed: tabbing past an estimate leaves it automatic.
 * React Aria's NumberField would round it on the way, and refuses exponents, which float data needs.
 */
export function NumberInput({
  label,
  value,
  least = -1e30,
  most = 1e30,
  whole,
  onChange,
}: NumberInputProps): ReactNode {
  const [draft, setDraft] = useState<string | null>(null);
  const typed = draft?.trim() ? Number(draft.replace(',', '.')) : Number.NaN;
  const commit = (): void => {
    if (Number.isFinite(typed)) onChange(clamp(whole ? Math.round(typed) : typed, least, most));
    setDraft(null);
  };
  return (
    <input
      className="field number"
      aria-label={label}
      aria-invalid={draft !== null && !(typed >= least && typed <= most)}
      inputMode="decimal"
      autoComplete="off"
      disabled={value === undefined}
      value={draft ?? (value === undefined || value === null ? '' : formatValue(value))}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={commit}
      onKeyDown={({ key }) => {
        if (key === 'Enter') commit();
        if (key === 'Escape') setDraft(null);
      }}
    />
  );
}
