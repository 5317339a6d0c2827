import type { ReactNode } from 'react';
import { FileButton } from '../ui/file-button.tsx';
import { Icon } from '../ui/icon.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { MenuButton } from '../ui/menu-button.tsx';
import { useTheme } from '../ui/theme.ts';
import { openFiles, openSample } from './open.ts';
import { ProcessControl } from './process-control.tsx';
import { SaveMenu } from './save-menu.tsx';
import { useSession } from './session.ts';

const SAMPLES = [
  { label: 'STORM movie', detail: 'Blinking molecules on filaments, simulated', run: () => openSample('storm') },
  { label: 'Spikes', detail: 'The experiment of the BD²N² paper', run: () => openSample('spikes') },
  { label: 'Photograph', detail: 'In colour, blurred by camera shake', run: () => openSample('photograph') },
  { label: 'Micrograph', detail: 'A cell, out of focus', run: () => openSample('micrograph') },
];

/** `children` is the choice of workspace. */
export function TopBar({ children, actions }: { children: ReactNode; actions?: ReactNode }): ReactNode {
  const { adapter, stack, loading, breakdown, workspace } = useSession();
  const light = useTheme((state) => state.light);
  const idle = !stack || breakdown !== null;
  return (
    <header className="top-bar row">
      <img src="icon.svg" alt="" width={22} height={22} />
      <h1>Resolvent</h1>
      {children}
      <FileButton className="button" multiple onFiles={openFiles}>
        <Icon name="open" />
        Open
      </FileButton>
      <MenuButton label="Samples" sections={[{ items: SAMPLES }]} />
      <p className="grow clipped note hint" role="status">
        {loading ? `Opening ${loading}…` : 'or drop a TIFF, PNG or JPEG anywhere. Nothing is uploaded.'}
      </p>
      {adapter && (
        <p
          className="adapter note row"
          title={adapter.software ? 'The CPU stands in for a GPU, so everything is far slower.' : adapter.name}
        >
          <span className="clipped">GPU: {adapter.name}</span>
          {adapter.software && <span className="warning">software, slow</span>}
        </p>
      )}
      {actions}
      <IconButton
        icon="theme"
        label={light ? 'Dark theme' : 'Light theme'}
        onPress={() => useTheme.setState({ light: !light })}
      />
      <SaveMenu isDisabled={idle} />
      {workspace === 'compare' && <ProcessControl isDisabled={idle} />}
    </header>
  );
}
