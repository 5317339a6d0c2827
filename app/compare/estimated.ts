import type { Calibration } from '../../src/core/settings.ts';
import { changeSettings, useSession } from '../shell/session.ts';
import { useCompare } from './compare-state.ts';

interface Estimates {
  /** Of the values in use. Undefined while the stack is being surveyed. */
  calibration: Calibration | undefined;
  /** What a `Setting` needs to say where its value came from, and to give it back to the engine. */
  about(name: keyof Calibration['origins']): { origin: string; onAutomatic?: () => void };
}

export function useEstimates(): Estimates {
  const settings = useSession((state) => state.settings);
  const calibration = useCompare((state) => state.answer?.calibration ?? undefined);
  return {
    calibration,
    about: (name) => ({
      origin: calibration?.origins[name] ?? 'measuring…',
      onAutomatic: settings[name] === null ? undefined : () => changeSettings({ [name]: null }),
    }),
  };
}
