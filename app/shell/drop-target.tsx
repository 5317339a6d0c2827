import { type ReactNode, useEffect, useState } from 'react';
import { droppedFiles } from './dropped-files.ts';
import { reporting } from './messages.ts';
import { openFiles } from './open.ts';

/** Makes the whole window take files. */
export function DropTarget(): ReactNode {
  // Entering a child comes before leaving its parent, so the two are counted.
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragenter' | 'dragover' | 'dragleave' | 'drop', handle?: (data: DataTransfer) => void): void => {
      const listener = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        handle?.(event.dataTransfer);
      };
      window.addEventListener(type, listener, listening);
    };
    on('dragenter', () => setDepth((count) => count + 1));
    on('dragover');
    on('dragleave', () => setDepth((count) => Math.max(0, count - 1)));
    on('drop', (data) => {
      setDepth(0);
      void reporting(() => droppedFiles(data).then(({ files, inFolders }) => openFiles(files, inFolders)));
    });
    return () => listening.abort();
  }, []);
  if (depth === 0) return null;
  return (
    <div className="drop-target">
      <strong>Drop to open</strong>
      <p>
        A PNG or JPEG, TIFF files or a folder of them, a .csv table, a .safetensors model, or .json settings. Nothing is
        uploaded.
      </p>
    </div>
  );
}
