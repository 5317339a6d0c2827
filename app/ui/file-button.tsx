import type { ReactNode } from 'react';
import { Button, FileTrigger } from 'react-aria-components';

interface Props {
  className: string;
  multiple?: boolean;
  onFiles(files: File[]): void;
  children: ReactNode;
}

export function FileButton({ className, multiple, onFiles, children }: Props): ReactNode {
  return (
    <FileTrigger allowsMultiple={multiple} onSelect={(files) => files?.length && onFiles([...files])}>
      <Button className={className}>{children}</Button>
    </FileTrigger>
  );
}
