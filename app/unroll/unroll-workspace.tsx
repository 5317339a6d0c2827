import type { ReactNode } from 'react';

export function UnrollWorkspace(): ReactNode {
  return null;
}
