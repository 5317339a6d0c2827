import type { ReactNode } from 'react';
import { LEARNED_METHODS } from '../../src/core/model.ts';
import { METHOD_NAMES, type Settings } from '../../src/core/settings.ts';
import { MenuButton } from '../ui/menu-button.tsx';
import { download, outputName } from './download.ts';
import { callEngine } from './engine-client.ts';
import { reporting } from './messages.ts';
import { useSession } from './session.ts';

function saving(ending: string, contents: (settings: Settings) => Promise<BlobPart>): () => void {
  return () =>
    reporting(async () => download(new Blob([await contents(useSession.getState().settings)]), outputName(ending)));
}

const ITEMS = [
  {
    label: 'Settings',
    detail: 'JSON, for this app or resolvent --settings',
    run: saving('settings.json', (settings) => callEngine((engine) => engine.saveSettings(settings))),
  },
  ...LEARNED_METHODS.map((method) => ({
    label: `${METHOD_NAMES[method]} model`,
    detail: 'Safetensors, as trained so far',
    run: saving(`${method}.safetensors`, (settings) => callEngine((engine) => engine.saveModel(method, settings))),
  })),
];

export function SaveMenu({ isDisabled }: { isDisabled: boolean }): ReactNode {
  return <MenuButton label="Save" isDisabled={isDisabled} sections={[{ items: ITEMS }]} />;
}
