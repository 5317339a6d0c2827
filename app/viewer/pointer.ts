import type { Point } from '../../src/core/view.ts';
import { pixelAt, toImage } from './camera.ts';
import { fit, pan, withCamera, zoom } from './navigation.ts';
import { useView } from './view.ts';

const WHEEL_PIXELS_TO_DOUBLE = 300;
const WHEEL_PIXELS_PER_LINE = 30;
/** A press that moves less than this draws nothing. */
const CLICK_PIXELS = 3;

/** What a drag draws, from one image point to another. `ended` is set when the pointer is let go. */
export type Drawing = (from: Point, to: Point, ended: boolean) => void;

/** The line of the shared view, between whole pixels, while there is one. */
export function viewLine(): Drawing | undefined {
  if (!useView.getState().line) return undefined;
  return (...ends) =>
    withCamera((_, stack) => {
      const [from, to] = [pixelAt(ends[0], stack), pixelAt(ends[1], stack)];
      if (!samePoint(from, to)) useView.setState({ line: [from, to] });
    });
}

/**
 * A drag pans unless `drawing` gives something. Returns what stops it.
 * It listens natively, because React's wheel listener cannot keep the page from scrolling.
 */
export function followPointer(panel: HTMLElement, drawing: () => Drawing | undefined): () => void {
  const listening = new AbortController();
  const options = { signal: listening.signal, passive: false };
  let drag: { last: Point; from: Point; to?: Point; draw: Drawing | undefined } | null = null;

  const on = <Type extends 'pointerdown' | 'pointermove' | 'wheel'>(
    type: Type,
    handle: (event: HTMLElementEventMap[Type], at: { screen: Point; image: Point; pixel: Point }) => void,
  ): void => {
    const listener = (event: HTMLElementEventMap[Type]): void =>
      withCamera((camera, stack) => {
        const { left, top, width } = panel.getBoundingClientRect();
        const ratio = camera.width / width;
        const screen = { x: (event.clientX - left) * ratio, y: (event.clientY - top) * ratio };
        const image = toImage(camera, screen);
        handle(event, { screen, image, pixel: pixelAt(image, stack) });
      });
    panel.addEventListener(type, listener, options);
  };

  on('pointerdown', (event, { screen, image }) => {
    if (event.button > 1) return;
    panel.setPointerCapture(event.pointerId);
    drag = { last: screen, from: image, draw: event.button === 0 && !event.shiftKey ? drawing() : undefined };
  });
  on('pointermove', (_, { screen, image, pixel }) => {
    if (drag && !drag.draw) {
      pan({ x: drag.last.x - screen.x, y: drag.last.y - screen.y });
      drag.last = screen;
      return;
    }
    if (drag && Math.hypot(screen.x - drag.last.x, screen.y - drag.last.y) > CLICK_PIXELS) {
      drag.to = image;
      drag.draw?.(drag.from, image, false);
    }
    const inside = samePoint(pixel, { x: Math.floor(image.x), y: Math.floor(image.y) });
    useView.setState(({ cursor }) => ({
      cursor: !inside ? null : cursor && samePoint(cursor, pixel) ? cursor : pixel,
    }));
  });
  on('wheel', (event, { image }) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_PIXELS_PER_LINE);
    zoom(2 ** (-pixels / WHEEL_PIXELS_TO_DOUBLE), image);
  });
  const endDrag = (): void => {
    if (drag?.to) drag.draw?.(drag.from, drag.to, true);
    drag = null;
  };
  panel.addEventListener('lostpointercapture', endDrag, options);
  panel.addEventListener('pointerleave', () => useView.setState({ cursor: null }), options);
  panel.addEventListener('dblclick', fit, options);
  return () => listening.abort();
}

function samePoint(a: Point, b: Point): boolean {
  return a.x === b.x && a.y === b.y;
}
