import { type CSSProperties, type ReactNode, useMemo, useRef } from 'react';
import { Button } from 'react-aria-components';
import type { Sketch } from '../psf/sketch.ts';
import { SketchPad } from '../psf/sketch-pad.tsx';
import { LinePlot } from '../ui/line-plot.tsx';
import { type Size, useSize } from '../ui/use-size.ts';
import { type Page, turnKnob } from './course.ts';
import { KnobBar } from './knob-bar.tsx';
import { UNTOUCHED, useLearn } from './learn-state.ts';
import { type Plot, startOf } from './lesson.ts';
import { PictureTile, Veil } from './picture-tile.tsx';
import { useFigure } from './use-figure.ts';

/** In CSS pixels, at a font size of 13: between tiles, and a tile's title and notes. */
const GAP = 16;
const CAPTIONS = 60;
/** Of the figure's height, where it has plots too. */
const PICTURES_SHARE = 0.6;

export function StepStage({ page }: { page: Page }): ReactNode {
  const { key, step } = page;
  const work = useLearn((state) => state.work[key] ?? UNTOUCHED);
  const seed = useLearn((state) => state.seed);
  const values = useMemo(() => ({ ...startOf(step), ...work.values }), [step, work.values]);
  const { result, failure, isBusy } = useFigure(step, values, seed);
  const { pictures = [], plots = [] } = result ?? {};
  const isRevealed = work.prediction !== null;
  const isLocked = (name: string): boolean => !isRevealed && name in (step.change ?? {});
  const sketches = Object.entries(step.knobs).filter(([, { kind }]) => kind === 'sketch');

  const element = useRef<HTMLDivElement>(null);
  const size = useSize(element);
  const scale = size && size.width > 1200 ? 1.15 : 1;
  const room = size && { ...size, height: size.height * (plots.length > 0 ? PICTURES_SHARE : 1) };
  const { columns, side } = packed(pictures.length + sketches.length, room, scale);
  return (
    <section className="lesson-stage" aria-label="Figure" aria-busy={isBusy} style={{ fontSize: 13 * scale }}>
      <div ref={element} className="lesson-figure" data-outdated={isBusy || failure !== undefined}>
        {pictures.length > 0 && (
          <div className="tiles" style={{ '--columns': columns, '--side': `${side}px` } as CSSProperties}>
            {sketches.map(([name, { label }]) => (
              <figure key={name} className="tile">
                <figcaption>{label}</figcaption>
                <SketchPad sketch={values[name] as Sketch} onChange={(change) => turnKnob(page, name, change)} />
                <p className="tile-note row">
                  <span className="grow">Draw here</span>
                  <Button
                    className="button small"
                    onPress={() => turnKnob<Sketch>(page, name, (sketch) => ({ ...sketch, strokes: [] }))}
                  >
                    Clear
                  </Button>
                </p>
              </figure>
            ))}
            {pictures.map((picture, slot) => (
              <PictureTile
                // biome-ignore lint/suspicious/noArrayIndexKey: a picture keeps its place while its title changes.
                key={slot}
                picture={picture}
                isVeiled={picture.secret === true && !isRevealed}
                editing={picture.edits && !isLocked(picture.edits) ? { page, name: picture.edits, values } : undefined}
              />
            ))}
          </div>
        )}
        {plots.length > 0 && (
          <div className="plots">
            {plots.map((plot, slot) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: as for the pictures.
              <figure key={slot} className="plot">
                <figcaption>{plot.label}</figcaption>
                {plot.secret && !isRevealed ? (
                  <Veil />
                ) : (
                  <LinePlot
                    {...plot}
                    series={plot.series.filter(({ secret }) => isRevealed || !secret)}
                    fontSize={Math.round(11.5 * scale)}
                    onPick={plot.sets && !isLocked(plot.sets) ? (x) => pick(page, plot, x) : undefined}
                  />
                )}
              </figure>
            ))}
          </div>
        )}
      </div>
      {failure ? (
        <p className="figure-status warning" role="alert">
          {failure}
        </p>
      ) : (
        isBusy && <p className="figure-status">Computing…</p>
      )}
      <KnobBar page={page} values={values} isLocked={isLocked} isBusy={isBusy || failure !== undefined} />
    </section>
  );
}

/** The arrangement that makes square tiles largest. Fewer rows win a near tie. */
function packed(count: number, room: Size | null, scale: number): { columns: number; side: number } {
  const [one, two] = [1, 2].map((rows) => {
    const columns = Math.ceil(count / rows);
    const wide = ((room?.width ?? 0) + GAP) / columns - GAP;
    const tall = ((room?.height ?? 0) + GAP / 2) / rows - GAP / 2 - CAPTIONS * scale;
    return { columns, side: Math.max(0, Math.floor(Math.min(wide, tall))) };
  });
  return two.side > 1.1 * one.side ? two : one;
}

function pick(page: Page, { sets = '', xAxis }: Plot, x: number): void {
  const knob = page.step.knobs[sets];
  if (knob.kind !== 'slider') return;
  const distance = (stop: number): number => Math.abs(xAxis?.log ? Math.log(stop / x) : stop - x);
  turnKnob(page, sets, () => knob.stops.reduce((best, stop) => (distance(stop) < distance(best) ? stop : best)));
}
