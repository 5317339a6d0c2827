import './viewer.css';
import { type CSSProperties, type ReactNode, useLayoutEffect, useRef } from 'react';
import { useSession } from '../shell/session.ts';
import { type Size, useSize } from '../ui/use-size.ts';
import { fitted } from './camera.ts';
import { useView } from './view.ts';

/** In CSS pixels. */
const HEADER = 30;
const GAP = 3;

/** Lays panels out in a row or in two, whichever shows the frame larger. */
export function PanelGrid({ count = 4, children }: { count?: number; children: ReactNode }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const space = useSize(element);
  const frame = useSession((state) => state.stack) ?? { width: 1, height: 1 };
  const ratio = space?.ratio ?? 1;

  // Whole device pixels, so that the browser never resamples a picture.
  const share = (length: number, parts: number, taken: number): number =>
    Math.max(1, Math.floor(((length - GAP * (parts - 1)) / parts - taken) * ratio));
  const panelFor = (columns: number): Size => ({
    width: share(space?.width ?? 0, columns, 0),
    height: share(space?.height ?? 0, Math.ceil(count / columns), HEADER),
  });
  const folded = count % 2 === 0 ? count / 2 : count;
  const columns = fitted(panelFor(count), frame).zoom > fitted(panelFor(folded), frame).zoom ? count : folded;
  const { width, height } = panelFor(columns);
  const measured = space !== null;

  useLayoutEffect(
    () => useView.setState({ panel: measured ? { width, height, ratio } : null }),
    [measured, width, height, ratio],
  );

  const style = {
    gap: GAP,
    gridTemplateColumns: `repeat(${columns}, ${width / ratio}px)`,
    '--panel-rows': `${HEADER}px ${height / ratio}px`,
  };
  return (
    <div ref={element} className="panel-grid" style={style as CSSProperties}>
      {children}
    </div>
  );
}
