import { create } from 'zustand';
import { messageOf } from '../../src/core/errors.ts';
import { onEngineEvent } from './engine-client.ts';
import { useSession } from './session.ts';

interface Message {
  text: string;
  kind: 'error' | 'news';
}

const MOST_SHOWN = 3;
const NEWS_MS = 8000;
/** The user asked for these. */
const UNREPORTED = ['Cancelled', 'AbortError'];

export const useMessages = create<{ messages: Message[] }>(() => ({ messages: [] }));

onEngineEvent((event) => {
  if (event.kind === 'failed') tell('error', event.message);
  if (event.kind === 'recovered') tell('news', event.message);
});

/** An error stays until it is dismissed. */
export function tell(kind: Message['kind'], text: string): void {
  const message = { kind, text };
  useMessages.setState(({ messages }) => ({
    messages: [...messages.filter((other) => other.text !== text), message].slice(-MOST_SHOWN),
  }));
  if (kind === 'news') setTimeout(dismiss, NEWS_MS, message);
}

export function dismiss(message: Message): void {
  useMessages.setState(({ messages }) => ({ messages: messages.filter((other) => other !== message) }));
}

/** Runs what the user asked for, and tells them if it fails. */
export async function reporting(action: () => Promise<void>): Promise<void> {
  try {
    await action();
  } catch (error) {
    const name = error instanceof Error ? error.name : '';
    const inBanner = name === 'GpuError' && useSession.getState().breakdown !== null;
    if (!inBanner && !UNREPORTED.includes(name)) tell('error', messageOf(error));
  }
}
