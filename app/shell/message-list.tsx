import type { ReactNode } from 'react';
import { Icon } from '../ui/icon.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { dismiss, useMessages } from './messages.ts';

export function MessageList(): ReactNode {
  const messages = useMessages((state) => state.messages);
  return (
    <section className="messages" aria-label="Messages" aria-live="polite">
      {messages.map((message) => (
        <div key={message.text} className={`floating message ${message.kind}`}>
          {message.kind === 'error' && <Icon name="warning" />}
          <p className="grow" role={message.kind === 'error' ? 'alert' : undefined}>
            {message.text}
          </p>
          <IconButton icon="close" label="Dismiss" onPress={() => dismiss(message)} />
        </div>
      ))}
    </section>
  );
}
