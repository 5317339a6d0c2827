import type { ReactNode } from 'react';

export function TrainWorkspace(): ReactNode {
  return null;
}
