// Dropped files that a workspace opens for itself. They wait in the session, since it may not have loaded yet.
import { type Handed, useSession } from './session.ts';

export function handOver(workspace: keyof Handed, files: File[]): void {
  useSession.setState(({ handed }) => ({
    workspace,
    handed: { ...handed, [workspace]: [...handed[workspace], ...files] },
  }));
}

/** Gives each file to `take` once, beginning with those that are waiting. Returns what stops it, as an effect needs. */
export function onHandedFiles(workspace: keyof Handed, take: (files: File[]) => void): () => void {
  const deliver = (): void => {
    const { handed } = useSession.getState();
    if (handed[workspace].length === 0) return;
    useSession.setState({ handed: { ...handed, [workspace]: [] } });
    take(handed[workspace]);
  };
  deliver();
  return useSession.subscribe(deliver);
}
