import type { ReactNode } from 'react';
import { IconButton } from './icon-button.tsx';
import { NumberInput, type NumberInputProps } from './number-input.tsx';
import { StopSlider } from './stop-slider.tsx';

interface Props extends NumberInputProps {
  /** Gives the setting a slider. */
  stops?: number[];
  /** Where the value came from. */
  origin?: string;
  /** Given while the user's value stands in for an estimate. */
  onAutomatic?: () => void;
}

export function Setting({ stops, origin, onAutomatic, ...input }: Props): ReactNode {
  const { label, value, onChange } = input;
  return (
    <fieldset className="setting" aria-label={label}>
      <div className="row">
        <span className={stops ? 'setting-name' : 'grow'}>{label}</span>
        {stops && <StopSlider label={label} stops={stops} value={value ?? undefined} onChange={onChange} />}
        <NumberInput {...input} />
      </div>
      {origin !== undefined && (
        <div className="row note">
          <span className="grow">{origin}</span>
          {onAutomatic && <IconButton icon="reset" label={`Make ${label} automatic`} onPress={onAutomatic} />}
        </div>
      )}
    </fieldset>
  );
}
