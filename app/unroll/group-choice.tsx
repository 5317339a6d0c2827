import type { ReactNode } from 'react';
import { Segmented } from '../ui/segmented.tsx';

/** An image's `BAND_GROUPS`: first differences, second ones, mixed ones, and the three finest bands. */
const GROUPS = ['Edges', 'Lines', 'Corners', 'Finest'];

export function GroupChoice({ group, onChange }: { group: number; onChange(group: number): void }): ReactNode {
  return (
    <Segmented
      label="Wavelet details"
      options={GROUPS.map((label, i) => ({ id: String(i), label }))}
      value={String(group)}
      onChange={(id) => onChange(Number(id))}
    />
  );
}
