import type { Region, StackInfo } from '../../src/core/stack.ts';
import { clamp } from '../../src/core/statistics.ts';
import type { Camera, Point } from '../../src/core/view.ts';
import { useSession } from '../shell/session.ts';
import { fitted, panned, pixelAt, visibleRegion, zoomed } from './camera.ts';
import { cameraOf, useView } from './view.ts';

export const ZOOM_STEP = Math.SQRT2;

/** Does nothing while there is nothing to look at. */
export function withCamera(act: (camera: Camera, stack: StackInfo) => void): void {
  const { stack } = useSession.getState();
  const camera = cameraOf(useView.getState(), stack);
  if (camera && stack) act(camera, stack);
}

export function pan(by: Point): void {
  withCamera((camera, stack) => useView.setState({ aim: panned(camera, by, stack) }));
}

export function zoom(factor: number, about?: Point): void {
  withCamera((camera, stack) => useView.setState({ aim: zoomed(camera, factor, about ?? camera.centre, stack) }));
}

export function fit(): void {
  useView.setState({ aim: null });
}

export function zoomTo({ left, top, ...size }: Region): void {
  withCamera((camera) => {
    const { centre, zoom } = fitted(camera, size);
    useView.setState({ aim: { zoom, centre: { x: left + centre.x, y: top + centre.y } } });
  });
}

export function moveCursor(by: Point): void {
  withCamera((camera, stack) => {
    const from = useView.getState().cursor ?? camera.centre;
    useView.setState({ cursor: pixelAt({ x: from.x + by.x, y: from.y + by.y }, stack) });
  });
}

/** A new line runs across the middle of what is in view. */
export function toggleLine(): void {
  withCamera((camera, stack) => {
    const [from, to] = visibleRegion(camera, stack);
    const across = (share: number): Point =>
      pixelAt({ x: from.x + share * (to.x - from.x), y: (from.y + to.y) / 2 }, stack);
    useView.setState(({ line }) => ({ line: line ? null : [across(0.1), across(0.9)] }));
  });
}

export function goToFrame(frame: number): void {
  withCamera((_, { frames }) => useView.setState({ frame: clamp(frame, 0, frames - 1), playing: false }));
}

export function togglePlaying(): void {
  withCamera((_, { frames }) => useView.setState(({ playing }) => ({ playing: !playing && frames > 1 })));
}
