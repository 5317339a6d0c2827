// The thread that keeps the tables, so that drift, sorting and saving never hold up the drawing.
import { expose, transfer } from 'comlink';
import type { SavedFormat } from '../engine/localize/api.ts';
import { TableDesk, type TableOrder } from '../engine/localize/table-desk.ts';
import { holdLifeLock } from './life-lock.ts';
import { writeFile } from './write-file.ts';

export class RemoteDesk extends TableDesk {
  readonly lifeLock = holdLifeLock;

  override finish(order: TableOrder): ReturnType<TableDesk['finish']> {
    const finished = super.finish(order);
    return transfer(finished, [finished.index.points.buffer, finished.index.boxes.buffer]);
  }

  save(order: TableOrder, format: SavedFormat, target: FileSystemFileHandle): Promise<void> {
    return writeFile(target, this.file(order, format));
  }

  async blob(order: TableOrder, format: SavedFormat): Promise<Blob> {
    const pieces: BlobPart[] = [];
    for await (const piece of this.file(order, format)) pieces.push(piece as Uint8Array<ArrayBuffer>);
    return new Blob(pieces);
  }
}

expose(new RemoteDesk());
