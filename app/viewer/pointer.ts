import type { Point } from '../../src/core/view.ts';
import { pixelAt, toImage } from './camera.ts';
import { fit, pan, withCamera, zoom } from './navigation.ts';
import { useView } from './view.ts';

const WHEEL_PIXELS_TO_DOUBLE = 300;
const WHEEL_PIXELS_PER_LINE = 30;

/** Listens natively, because React's wheel listener cannot keep the page from scrolling. Returns what stops it. */
export function followPointer(panel: HTMLElement): () => void {
  const listening = new AbortController();
  const options = { signal: listening.signal, passive: false };
  let drag: { last: Point; lineFrom: Point | null } | null = null;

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

  on('pointerdown', (event, { screen, pixel }) => {
    if (event.button > 1) return;
    panel.setPointerCapture(event.pointerId);
    const draws = useView.getState().line && event.button === 0 && !event.shiftKey;
    drag = { last: screen, lineFrom: draws ? pixel : null };
  });
  on('pointermove', (_, { screen, image, pixel }) => {
    if (drag && !drag.lineFrom) {
      pan({ x: drag.last.x - screen.x, y: drag.last.y - screen.y });
      drag.last = screen;
      return;
    }
    if (drag?.lineFrom && !samePoint(drag.lineFrom, pixel)) useView.setState({ line: [drag.lineFrom, pixel] });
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
