import { clamp } from '../../src/core/statistics.ts';
import type { Camera, Point } from '../../src/core/view.ts';
import type { Size } from '../ui/use-size.ts';

/** Where a camera looks, whatever the size of its panels. */
export type Aim = Pick<Camera, 'centre' | 'zoom'>;

const MOST_ZOOM = 256;

export function fitted(panel: Size, frame: Size): Aim {
  return {
    centre: { x: frame.width / 2, y: frame.height / 2 },
    zoom: Math.min(panel.width / frame.width, panel.height / frame.height),
  };
}

/** Screen points are in device pixels from the panel's corner. */
export function toImage({ width, height, centre, zoom }: Camera, { x, y }: Point): Point {
  return { x: centre.x + (x - width / 2) / zoom, y: centre.y + (y - height / 2) / zoom };
}

export function toScreen({ width, height, centre, zoom }: Camera, { x, y }: Point): Point {
  return { x: width / 2 + (x - centre.x) * zoom, y: height / 2 + (y - centre.y) * zoom };
}

/** Moves the view by a distance on screen. Its centre stays on the frame, so that the frame cannot be lost. */
export function panned({ centre, zoom }: Aim, by: Point, frame: Size): Aim {
  return {
    zoom,
    centre: { x: clamp(centre.x + by.x / zoom, 0, frame.width), y: clamp(centre.y + by.y / zoom, 0, frame.height) },
  };
}

/** The image point `about` keeps its place on screen. */
export function zoomed(camera: Camera, factor: number, about: Point, frame: Size): Aim {
  const whole = fitted(camera, frame).zoom;
  const zoom = clamp(camera.zoom * factor, Math.min(1, whole / 2), Math.max(MOST_ZOOM, whole));
  const { x, y } = toScreen(camera, about);
  return panned({ centre: about, zoom }, { x: camera.width / 2 - x, y: camera.height / 2 - y }, frame);
}

/** The corners of the part of the frame that is in view, in image pixels. */
export function visibleRegion(camera: Camera, frame: Size): [Point, Point] {
  const [from, to] = [toImage(camera, { x: 0, y: 0 }), toImage(camera, { x: camera.width, y: camera.height })];
  return [
    { x: Math.max(0, from.x), y: Math.max(0, from.y) },
    { x: Math.min(frame.width, to.x), y: Math.min(frame.height, to.y) },
  ];
}

/** The column and row of the frame's pixel nearest to a point. */
export function pixelAt({ x, y }: Point, frame: Size): Point {
  return { x: clamp(Math.floor(x), 0, frame.width - 1), y: clamp(Math.floor(y), 0, frame.height - 1) };
}

export function centreOf(pixel: Point): Point {
  return { x: pixel.x + 0.5, y: pixel.y + 0.5 };
}
