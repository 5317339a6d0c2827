import type { ReactNode } from 'react';

export function LocalizeWorkspace(): ReactNode {
  return null;
}
