import type { ReactNode } from 'react';
import { InputError } from '../../src/core/errors.ts';
import { reporting, tell } from '../shell/messages.ts';
import { useSession } from '../shell/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { showsStack } from './adapter.ts';
import { reset } from './follow.ts';
import { currentLink } from './links.ts';

export function LinkButtons(): ReactNode {
  const workspace = useSession((state) => state.workspace);
  const isSample = useSession((state) => typeof state.inputs.stack === 'string');
  const hasStack = showsStack(workspace);
  return (
    <>
      <IconButton icon="link" label="Copy a link to this" onPress={() => reporting(copyLink)} />
      <IconButton
        icon="reset"
        label={hasStack ? 'Start this sample afresh' : 'Start this step afresh'}
        isDisabled={hasStack && !isSample}
        onPress={() => reporting(reset)}
      />
    </>
  );
}

async function copyLink(): Promise<void> {
  const { fragment, leftOut } = await currentLink();
  if (!leftOut)
    return tell('news', 'Your files never go into a link. To share how you treated them, save the settings.');
  history.replaceState(null, '', fragment);
  const without = leftOut.length > 0 ? ` It leaves out your ${new Intl.ListFormat('en').format(leftOut)}.` : '';
  await navigator.clipboard.writeText(location.href).catch(() => {
    throw new InputError(`The browser kept the clipboard closed. Copy the link from the address bar.${without}`);
  });
  tell('news', `The link is copied.${without}`);
}
