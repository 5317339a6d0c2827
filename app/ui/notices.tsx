import type { ReactNode } from 'react';
import { Icon } from './icon.tsx';

export function Notices({ notices }: { notices: Iterable<string> }): ReactNode {
  return [...new Set(notices)].map((notice) => (
    <p key={notice} className="warning">
      <Icon name="warning" />
      {notice}
    </p>
  ));
}
