import type { ReactNode } from 'react';
import type { MovieValue } from '../../src/core/localize-settings.ts';
import { Setting } from '../ui/setting.tsx';
import { useAnswers } from './answers.ts';

interface Props {
  id: MovieValue['id'];
  label: string;
  /** The user's value, which stands in for the estimate. */
  given: number | null;
  least?: number;
  most?: number;
  /** Null gives the value back to the engine. */
  onChange(value: number | null): void;
}

/** Their text says more than their number does. */
const WORDY: MovieValue['id'][] = ['width', 'brightness'];

/** One calibrated value, with where it came from. It can be given even when the calibration has failed. */
export function Estimate({ id, given, onChange, ...input }: Props): ReactNode {
  const report = useAnswers((state) => state.status?.report);
  const known = report?.current ? report.value?.values.find((value) => value.id === id) : undefined;
  const unknown = given !== null ? 'given' : report?.failure ? 'not known' : 'measuring…';
  return (
    <Setting
      {...input}
      value={given ?? known?.value ?? null}
      origin={known ? (WORDY.includes(id) ? `${known.text}; ${known.origin}` : known.origin) : unknown}
      onAutomatic={given === null ? undefined : () => onChange(null)}
      onChange={onChange}
    />
  );
}
