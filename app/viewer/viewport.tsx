import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef } from 'react';
import type { Region } from '../../src/core/stack.ts';
import { significant } from '../../src/core/statistics.ts';
import type { Camera } from '../../src/core/view.ts';
import type { Band } from '../../src/engine/localize/api.ts';
import { useSession } from '../shell/session.ts';
import type { Size } from '../ui/use-size.ts';
import { centreOf, visibleRegion } from './camera.ts';
import { onPanelKey } from './keys.ts';
import { Marks } from './marks.tsx';
import { drawPicture, type Picture } from './picture.ts';
import { type Drawing, followPointer, viewLine } from './pointer.ts';
import type { Context } from './scale-bar.ts';
import { cameraOf, useView } from './view.ts';

interface Props {
  label: string;
  picture: Picture | undefined;
  /** Outlined. */
  region: Region | null;
  /** What the picture shows, for a screen reader. It is told the part in view as well. */
  summary?: string;
  /** For the scale bar, in place of the file's. */
  pixelSizeNm?: number | null;
  /** Draws over the picture. */
  overlay?(context: Context, camera: Camera, unit: number): void;
  /** In place of the shared view's line. `drawing` must not change between renders. */
  tools?: { line: Band | null; drawing(): Drawing | undefined; toggleProfile(): void };
}

/** One picture under the shared camera, steered by pointer and keys. */
export function Viewport({ label, picture, region, summary, pixelSizeNm, overlay, tools }: Props): ReactNode {
  const stack = useSession((state) => state.stack);
  const panel = useView((state) => state.panel);
  const aim = useView((state) => state.aim);
  const camera = useMemo(() => cameraOf({ panel, aim }, stack), [panel, aim, stack]);
  const unit = panel?.ratio ?? 1;
  const element = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);

  const pixels = useView((state) => state.line);
  const line = tools ? tools.line : pixels && { from: centreOf(pixels[0]), to: centreOf(pixels[1]) };
  const drawing = tools?.drawing ?? viewLine;

  useEffect(() => followPointer(element.current as HTMLElement, drawing), [drawing]);
  useLayoutEffect(() => {
    const context = canvas.current?.getContext('2d');
    context?.reset();
    // A bitmap has no width once it is closed, and then its successor is on the way.
    if (!context || !picture?.bitmap.width || !camera || !stack) return;
    drawPicture(context, picture, camera, { ...stack, pixelSizeNm: pixelSizeNm ?? stack.pixelSizeNm }, unit);
    overlay?.(context, camera, unit);
  }, [picture, camera, stack, unit, pixelSizeNm, overlay]);

  return (
    <div
      ref={element}
      className="viewport"
      role="application"
      aria-label={label}
      aria-description={picture && camera && stack ? [summary, describeView(camera, stack)].join(' ').trim() : 'Empty.'}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes keys, so it must take the focus.
      tabIndex={0}
      onKeyDown={(event) => onPanelKey(event, tools?.toggleProfile)}
    >
      <canvas ref={canvas} width={panel?.width} height={panel?.height} />
      {camera && picture && <Marks camera={camera} unit={unit} region={region} line={line} />}
    </div>
  );
}

function describeView(camera: Camera, frame: Size): string {
  const [from, to] = visibleRegion(camera, frame);
  const span = (axis: 'x' | 'y'): string =>
    `${axis} ${Math.floor(from[axis] + 1e-6)} to ${Math.ceil(to[axis] - 1e-6) - 1}`;
  return `Pixels ${span('x')} and ${span('y')} of ${frame.width} × ${frame.height}, at ${significant(camera.zoom, 2)} times.`;
}
