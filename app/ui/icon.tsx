import type { ReactNode } from 'react';

const PATHS = {
  open: 'M2 12.5v-9h4L7.5 5H14v7.5z',
  down: 'm4.5 6.5 3.5 3.5 3.5-3.5',
  save: 'M8 2.5v7.5M5 7.2l3 3 3-3M3 13.5h10',
  play: 'M5 3v10l8-5z',
  pause: 'M5.5 3v10M10.5 3v10',
  fit: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
  plus: 'M3.5 8h9M8 3.5v9',
  minus: 'M3.5 8h9',
  profile: 'M1.5 12.5c4 0 3.5-9 6.5-9s2.5 9 6.5 9',
  reset: 'M3 2.8v3.4h3.4M3.3 6.2A5 5 0 1 1 3.2 9.5',
  close: 'm4 4 8 8M12 4l-8 8',
  theme:
    'M8 5.2a2.8 2.8 0 1 0 .01 0M8 1.3v1.4M8 13.3v1.4M1.3 8h1.4M13.3 8h1.4M3.3 3.3l1 1M11.7 11.7l1 1M3.3 12.7l1-1M11.7 4.3l1-1',
  keys: 'M1.5 4h13v8h-13zM4.5 6.8h0M8 6.8h0M11.5 6.8h0M5.5 9.5h5',
  stop: 'M4.5 4.5h7v7h-7z',
  atoms: 'M2.5 2.5h4.3v4.3H2.5zM9.2 2.5h4.3v4.3H9.2zM2.5 9.2h4.3v4.3H2.5zM9.2 9.2h4.3v4.3H9.2z',
  airy: 'M8 6.3a1.7 1.7 0 1 0 .01 0M8 2.3a5.7 5.7 0 1 0 .01 0',
  defocus: 'M1.5 12.5H4v-8h8v8h2.5',
  motion: 'm2.5 12 11-8',
  shake: 'M2 12c4 1 9-3 7.5-5.5S4 7 6.5 9.5 13 8 14 3.5',
  draw: 'm2.5 13.5.8-3.3 7.7-7.7 2.5 2.5-7.7 7.7z',
  turn: 'M13 2.8v3.4H9.6M12.7 6.2A5 5 0 0 0 3.2 6.5M3 13.2V9.8h3.4M3.3 9.8a5 5 0 0 0 9.5-.3',
  mirror: 'M8 2v12M5.5 5 2 8l3.5 3zM10.5 5 14 8l-3.5 3z',
  upend: 'M2 8h12M5 5.5 8 2l3 3.5zM5 10.5 8 14l3-3.5z',
  centre: 'M8 1.5V5M8 11v3.5M1.5 8H5M11 8h3.5M8 8h0',
  link: 'M6.8 9.2a2.9 2.9 0 0 0 4.1 0l2.2-2.2A2.9 2.9 0 0 0 9 2.9l-.8.8M9.2 6.8a2.9 2.9 0 0 0-4.1 0L2.9 9A2.9 2.9 0 0 0 7 13.1l.8-.8',
  left: 'M9.8 4 5.8 8l4 4',
  right: 'm6.2 4 4 4-4 4',
  tick: 'm3.5 8.5 3 3 6-7',
  dice: 'M2.5 2.5h11v11h-11zM5.5 5.5h0M8 8h0M10.5 10.5h0',
  warning: 'M8 2.2 14.5 13.5h-13zM8 6.5v3M8 11.5h0',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): ReactNode {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
