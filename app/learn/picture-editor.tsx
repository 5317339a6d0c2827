import { type KeyboardEvent, type PointerEvent, type ReactNode, useRef, useState } from 'react';
import { clamp } from '../../src/core/statistics.ts';
import type { Point } from '../../src/core/view.ts';
import type { Spike } from '../../src/engine/learn/api.ts';
import { DIRECTIONS } from '../viewer/keys.ts';
import { type Page, turnKnob } from './course.ts';
import type { Knob, Values } from './lesson.ts';
import { brightened, changed, spikeAt, toggled } from './spike-edits.ts';

export interface Editing {
  page: Page;
  /** Of a knob for spikes or for a pixel. */
  name: string;
  values: Values;
}

const BRIGHTENINGS: Record<string, number | undefined> = { '+': 20, '=': 20, '-': -20 };
const HELP = {
  spikes: 'Arrow keys move the cursor, Enter adds or removes a spike, and plus and minus change its brightness.',
  pixel: 'Arrow keys move it.',
};

export function pixelUnder({ currentTarget, clientX, clientY }: PointerEvent, side: number): Point {
  const { left, top, width } = currentTarget.getBoundingClientRect();
  const [x, y] = [clientX - left, clientY - top].map((offset) =>
    clamp(Math.floor((offset * side) / width), 0, side - 1),
  );
  return { x, y };
}

/** Lies over a picture, and takes the pointer and the keys. */
export function PictureEditor({ page, name, values }: Editing): ReactNode {
  const { kind, side, label } = page.step.knobs[name] as Knob & { kind: 'spikes' | 'pixel' };
  const [ownCursor, setCursor] = useState<Point>({ x: side >> 1, y: side >> 1 });
  const cursor = kind === 'pixel' ? (values[name] as Point) : ownCursor;
  const spikes = kind === 'spikes' ? (values[name] as Spike[]) : [];
  /** The spike in hand. One that is let go where it was found is removed. */
  const held = useRef<{ place: Point; stays: boolean } | null>(null);
  const edit = (change: (spikes: Spike[]) => Spike[]): void => turnKnob(page, name, change);
  const moveTo = (place: Point): void => (kind === 'pixel' ? turnKnob(page, name, () => place) : setCursor(place));

  const onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const place = pixelUnder(event, side);
    const stays = !spikeAt(spikes, place);
    held.current = { place, stays };
    moveTo(place);
    if (kind === 'spikes' && stays) edit((all) => toggled(all, place));
  };
  const onPointerMove = (event: PointerEvent): void => {
    const [from, to] = [held.current?.place, pixelUnder(event, side)];
    if (!from || (from.x === to.x && from.y === to.y) || spikeAt(spikes, to)) return;
    held.current = { place: to, stays: true };
    moveTo(to);
    if (kind === 'spikes') edit((all) => changed(all, from, () => to));
  };
  const onPointerUp = (): void => {
    const last = held.current;
    if (last && !last.stays) edit((all) => toggled(all, last.place));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [direction, by] = [DIRECTIONS[event.key], BRIGHTENINGS[event.key]];
    if (direction)
      moveTo({ x: clamp(cursor.x + direction.x, 0, side - 1), y: clamp(cursor.y + direction.y, 0, side - 1) });
    else if (kind === 'pixel') return;
    else if (by) edit((all) => brightened(all, cursor, by));
    else if (event.key === 'Enter' || event.key === ' ') edit((all) => toggled(all, cursor));
    else return;
    event.preventDefault();
  };

  const percent = (pixels: number): string => `${(100 * pixels) / side}%`;
  const under = spikeAt(spikes, cursor);
  return (
    <div
      className="picture-editor"
      role="application"
      aria-label={label}
      aria-description={HELP[kind]}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes keys, so it must take the focus.
      tabIndex={0}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onPointerUp={onPointerUp}
      onLostPointerCapture={() => {
        held.current = null;
      }}
      onKeyDown={onKeyDown}
    >
      <span className="editor-cursor" style={{ left: percent(cursor.x), top: percent(cursor.y), width: percent(1) }} />
      {kind === 'spikes' && <span className="editor-keys">Arrows, Enter, + and −</span>}
      <span className="visually-hidden" aria-live="polite">
        x {cursor.x}, y {cursor.y}
        {under && `: a spike of ${under.brightness}`}
      </span>
    </div>
  );
}
