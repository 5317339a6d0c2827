import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef } from 'react';
import type { Region } from '../../src/core/stack.ts';
import { useSession } from '../shell/session.ts';
import { onPanelKey } from './keys.ts';
import { Marks } from './marks.tsx';
import { drawPicture, type Picture } from './picture.ts';
import { followPointer } from './pointer.ts';
import { cameraOf, useView } from './view.ts';

interface Props {
  label: string;
  picture: Picture | undefined;
  /** Outlined. */
  region: Region | null;
}

/** One picture under the shared camera, steered by pointer and keys. */
export function Viewport({ label, picture, region }: Props): ReactNode {
  const stack = useSession((state) => state.stack);
  const panel = useView((state) => state.panel);
  const aim = useView((state) => state.aim);
  const camera = useMemo(() => cameraOf({ panel, aim }, stack), [panel, aim, stack]);
  const unit = panel?.ratio ?? 1;
  const element = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);

  useEffect(() => followPointer(element.current as HTMLElement), []);
  useLayoutEffect(() => {
    const context = canvas.current?.getContext('2d');
    context?.reset();
    // A bitmap has no width once it is closed, and then its successor is on the way.
    if (context && picture?.bitmap.width && camera && stack) drawPicture(context, picture, camera, stack, unit);
  }, [picture, camera, stack, unit]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes keys, so it must take the focus.
    <div ref={element} className="viewport" role="application" aria-label={label} tabIndex={0} onKeyDown={onPanelKey}>
      <canvas ref={canvas} width={panel?.width} height={panel?.height} />
      {camera && picture && <Marks camera={camera} unit={unit} region={region} />}
    </div>
  );
}
