import type { ReactNode } from 'react';
import { messageOf } from '../../src/core/errors.ts';
import type { LocalizeMethod } from '../../src/core/localize-settings.ts';
import type { RunStatus, SavedFormat } from '../../src/engine/localize/api.ts';
import { download, outputName } from '../shell/download.ts';
import { callEngine } from '../shell/engine-client.ts';
import { reporting, tell } from '../shell/messages.ts';
import { chooseFile } from '../shell/output-file.ts';
import { useSession } from '../shell/session.ts';
import { MenuButton, type MenuEntry } from '../ui/menu-button.tsx';
import { useChosenRun } from './answers.ts';
import { markSaved } from './runs.ts';
import { sideBySide } from './side-by-side.ts';

export function ExportMenu(): ReactNode {
  const method = useSession((state) => state.settings.localize.method);
  const run = useChosenRun();
  const ready = run !== undefined && run.state !== 'running' && run.done > 0 && run.table.current;
  const sections = ready ? sectionsFor(method, run) : [];
  return <MenuButton label="Export" className="button small" isDisabled={!ready} sections={sections} />;
}

function sectionsFor(method: LocalizeMethod, run: RunStatus): { title: string; items: MenuEntry[] }[] {
  const entry = (label: string, detail: string, save: () => Promise<void>): MenuEntry => ({
    label,
    detail,
    run: () => reporting(save),
  });
  const fetched = (format: SavedFormat): Promise<Blob> => callEngine((engine) => engine.localize.file(method, format));
  const tables = [
    entry('ThunderSTORM CSV', 'In nanometres and photons', async () => {
      if (await streamed(method, 'csv')) markSaved(method, run);
    }),
    entry('Picasso HDF5', 'Two downloads: the table and its YAML', async () => {
      const [table, description] = await Promise.all([fetched('hdf5'), fetched('yaml')]);
      download(table, outputName(`${method}.hdf5`));
      download(description, outputName(`${method}.yaml`));
      markSaved(method, run);
    }),
    entry('Settings of this table', 'JSON, for this app or resolvent --settings', async () => {
      const text = await callEngine((engine) => engine.saveSettings(run.settings));
      download(new Blob([text]), outputName(`${method}-settings.json`));
    }),
  ];
  if (run.table.value?.drift?.curve) {
    tables.push(
      entry('Drift curve', 'CSV, in nanometres by frame', async () =>
        download(await fetched('drift'), outputName(`${method}-drift.csv`)),
      ),
    );
  }
  const pictures = [
    entry('Float TIFF', 'Calibrated, on a 10× grid', async () => void (await streamed(method, 'tiff'))),
    entry('PNG figure', 'The same grid, with a scale bar', async () => void (await streamed(method, 'png'))),
    entry('Side by side', 'PNG of what is in view, in each panel', async () =>
      download(await sideBySide(), outputName('side-by-side.png')),
    ),
  ];
  return [
    { title: 'Table', items: tables },
    { title: 'Picture', items: pictures },
  ];
}

/** Whether the file was written. */
async function streamed(method: LocalizeMethod, format: 'csv' | 'tiff' | 'png'): Promise<boolean> {
  const file = await chooseFile(outputName(format === 'csv' ? method : `${method}-picture`), format);
  try {
    await callEngine((engine) => engine.localize.save(method, format, file.handle));
    await file.keep();
    tell('news', `Saved ${file.name}.`);
    return true;
  } catch (error) {
    await file.discard().catch(() => undefined);
    tell('error', `${file.name} was not written: ${messageOf(error)}`);
    return false;
  }
}
