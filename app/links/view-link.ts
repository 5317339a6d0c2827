// The frame and the camera, which Compare and Localize share.
import * as v from 'valibot';
import { finite, wholeNumber } from '../../src/core/schemas.ts';
import type { StackInfo } from '../../src/core/stack.ts';
import { panned } from '../viewer/camera.ts';
import { COLOUR_MAPS } from '../viewer/colour-maps.ts';
import { useView } from '../viewer/view.ts';
import { between } from './between.ts';

export const PointSchema = v.strictObject({ x: finite, y: finite });

/** By name, so that the list may be reordered. */
export const ColourMapSchema = v.picklist(COLOUR_MAPS.map(({ name }) => name));

export function colourMapNamed(name: string): number {
  return COLOUR_MAPS.findIndex((map) => map.name === name);
}

export const ViewSchema = v.strictObject({
  frame: wholeNumber(0),
  /** The zoom is in CSS pixels, so that a picture is as large on a screen of another density. */
  aim: v.nullable(v.strictObject({ centre: PointSchema, zoom: between(0.01, 2000) })),
});
type ViewState = v.InferOutput<typeof ViewSchema>;

export function readView(): ViewState {
  const { frame, aim } = useView.getState();
  return { frame, aim: aim && { centre: aim.centre, zoom: aim.zoom / devicePixelRatio } };
}

export function writeView({ frame, aim }: ViewState, stack: StackInfo): void {
  useView.setState({
    frame: Math.min(frame, stack.frames - 1),
    aim: aim && panned({ ...aim, zoom: aim.zoom * devicePixelRatio }, { x: 0, y: 0 }, stack),
  });
}
