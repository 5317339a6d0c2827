// What the buttons and the keys do.
import { create } from 'zustand';
import type { Curve } from '../../src/core/activation.ts';
import { clamp } from '../../src/core/statistics.ts';
import { type Edit, UNROLLED_METHODS } from '../../src/core/unrolling.ts';
import type { Point } from '../../src/core/view.ts';
import type { Posed } from '../../src/engine/unroll/api.ts';
import { useRecording } from './recording.ts';
import { UNROLL_DEFAULTS, type UnrollState, useUnroll, VIEWS } from './unroll-state.ts';

/** What a link does not restore. */
export const useShow = create(() => ({ playing: false, presenting: false }));

function posedNow(): Posed | undefined {
  return useRecording.getState().recording?.posed;
}

/** Only a layer can be opened, and 0 is the start. */
export function firstLayerOf(view: UnrollState['view']): number {
  return view === 'inside' || view === 'activation' || view === 'pixel' ? 1 : 0;
}

export function layerOf({ view, layer }: UnrollState, { layers }: Posed): number {
  return clamp(layer, firstLayerOf(view), layers);
}

export function goToLayer(layer: number): void {
  const posed = posedNow();
  useShow.setState({ playing: false });
  if (posed) useUnroll.setState((state) => ({ layer: layerOf({ ...state, layer }, posed) }));
}

export function stepLayer(by: number): void {
  const posed = posedNow();
  if (posed) goToLayer(layerOf(useUnroll.getState(), posed) + by);
}

/** From the last layer it starts again. */
export function togglePlaying(): void {
  const { playing } = useShow.getState();
  if (!playing && useUnroll.getState().layer >= (posedNow()?.layers ?? 0)) goToLayer(0);
  useShow.setState({ playing: !playing });
}

export function stepView(by: number): void {
  useUnroll.setState(({ view }) => ({ view: VIEWS[clamp(VIEWS.indexOf(view) + by, 0, VIEWS.length - 1)] }));
}

export function nextMethod(): void {
  useUnroll.setState(({ method }) => ({
    method: UNROLLED_METHODS[(UNROLLED_METHODS.indexOf(method) + 1) % UNROLLED_METHODS.length],
  }));
}

/** The followed pixel within the excerpt. One that the excerpt has left behind gives way to the striking one. */
export function pixelIn({ region, striking }: Posed, pixel: Point | null): Point {
  const within = ({ x, y }: Point): Point => ({ x: x - region.left, y: y - region.top });
  const { x, y } = within(pixel ?? striking);
  return x >= 0 && y >= 0 && x < region.width && y < region.height ? { x, y } : within(striking);
}

/** Takes a pixel of the excerpt. */
export function followPixel({ x, y }: Point): void {
  const posed = posedNow();
  if (!posed) return;
  const { left, top, width, height } = posed.region;
  const pixel = { x: left + clamp(x, 0, width - 1), y: top + clamp(y, 0, height - 1) };
  const old = useUnroll.getState().pixel;
  if (pixel.x !== old?.x || pixel.y !== old.y) useUnroll.setState({ pixel });
}

/** Moves the excerpt where the whole frame is shown, and elsewhere the pixel. */
export function nudge({ x, y }: Point): void {
  const posed = posedNow();
  if (!posed) return;
  const { view, pixel } = useUnroll.getState();
  const { left, top, width, height } = posed.region;
  const from = pixelIn(posed, pixel);
  if (view !== 'problem') followPixel({ x: from.x + x, y: from.y + y });
  else useUnroll.setState({ centre: { x: left + (width * (2 + x)) / 4, y: top + (height * (2 + y)) / 4 } });
}

/** Keeps the followed pixel in the middle of a new size of excerpt, if the user has picked one. */
export function resize(side: number): void {
  useUnroll.setState(({ pixel, centre }) => ({ side, centre: pixel ?? centre }));
}

/** Gives these layers the curve, or with null their own again. */
export function editLayers(
  { method, group }: Pick<Edit, 'method' | 'group'>,
  layers: number[],
  curve: Curve | null,
): void {
  useUnroll.setState(({ edits }) => ({
    edits: [
      ...edits.filter((edit) => edit.method !== method || edit.group !== group || !layers.includes(edit.layer)),
      ...(curve ? layers.map((layer) => ({ method, layer, group, curve })) : []),
    ],
  }));
}

/** The view stays, so that a talk keeps its place. */
export function reset(): void {
  useShow.setState({ playing: false });
  useUnroll.setState(({ view }) => ({ ...UNROLL_DEFAULTS, view }));
}

export function setPresenting(presenting: boolean): void {
  useShow.setState({ presenting });
  // Where the browser refuses full screen, the presentation fills its window.
  if (presenting) document.documentElement.requestFullscreen?.().catch(() => undefined);
  else if (document.fullscreenElement) void document.exitFullscreen();
}
