import type { ReactNode } from 'react';

export function LearnWorkspace(): ReactNode {
  return null;
}
