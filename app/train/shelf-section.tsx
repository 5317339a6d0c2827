import { type ReactNode, useEffect, useState } from 'react';
import { Button } from 'react-aria-components';
import { METHOD_NAMES } from '../../src/core/settings.ts';
import type { ShelfEntry } from '../../src/engine/train/api.ts';
import { onHandedFiles } from '../shell/handover.ts';
import { closeModel } from '../shell/open.ts';
import { kindOf, useSession } from '../shell/session.ts';
import { FileButton } from '../ui/file-button.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { Swatch } from '../ui/panel-style.tsx';
import { brief } from '../unroll/numbers.ts';
import { addToShelf, downloadEntry, putToUse, readShelf, remove, rename, shelfIds, useShelf } from './shelf.ts';

const SCENES = { spikes: 'point sources', image: 'images' };

export function ShelfSection(): ReactNode {
  const { entries, failure } = useShelf();
  useEffect(() => onHandedFiles('train', addToShelf), []);
  // Another tab may have changed it.
  useEffect(() => {
    void readShelf();
    window.addEventListener('focus', readShelf);
    return () => window.removeEventListener('focus', readShelf);
  }, []);
  return (
    <section className="shelf" aria-label="Shelf">
      <div className="row">
        <h2 className="heading grow">Shelf</h2>
        <FileButton className="button small" multiple onFiles={addToShelf}>
          Add a model…
        </FileButton>
      </div>
      {failure && <p className="warning">{failure}</p>}
      {entries?.length === 0 && (
        <p className="note">
          Finished networks are kept here, in this browser, until you delete them. Drop a .safetensors file to add one.
        </p>
      )}
      <ul>
        {entries?.map((entry) => (
          <Entry key={entry.id} entry={entry} />
        ))}
      </ul>
    </section>
  );
}

function Entry({ entry }: { entry: ShelfEntry }): ReactNode {
  const { id, name, method, scene, psf, noise, size, data, steps, plannedSteps, savedAt, bytes } = entry;
  const inUse = useSession(({ inputs }) => shelfIds.get(inputs.models[method] as File) === id);
  const fits = useSession(kindOf) === scene;
  const [draft, setDraft] = useState<string | null>(null);
  const commit = async (): Promise<void> => {
    if (draft !== null && draft !== name) await rename(entry, draft);
    setDraft(null);
  };
  const kilobytes = Math.ceil(bytes / 1000);
  return (
    <li aria-label={name}>
      <div className="row">
        <Swatch id={method} />
        <input
          className="field grow"
          aria-label="Name"
          title="Rename"
          value={draft ?? name}
          onChange={(event) => setDraft(event.target.value)}
          onBlur={commit}
          onKeyDown={({ key }) => {
            if (key === 'Enter') void commit();
            if (key === 'Escape') setDraft(null);
          }}
        />
      </div>
      <p className="note">
        {METHOD_NAMES[method]}, {size}, for {SCENES[scene]}. PSF: {psf}. Noise: σ {brief(noise)}. Trained for {steps}
        {steps < plannedSteps && ` of ${plannedSteps}`} steps on {data}.
      </p>
      <div className="row">
        <span className="note grow">
          {new Date(savedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })},{' '}
          {kilobytes < 1000 ? `${kilobytes} kB` : `${(kilobytes / 1000).toFixed(1)} MB`}
        </span>
        <Button
          className={inUse ? 'button small primary' : 'button small'}
          isDisabled={!fits && !inUse}
          onPress={() => (inUse ? closeModel(method) : putToUse(entry))}
        >
          {inUse ? 'Stop using' : 'Use'}
        </Button>
        <IconButton icon="save" label="Download" onPress={() => downloadEntry(entry)} />
        <IconButton icon="close" label="Delete" onPress={() => remove(entry)} />
      </div>
    </li>
  );
}
