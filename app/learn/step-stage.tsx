import { type CSSProperties, type ReactNode, useRef } from 'react';
import { LinePlot, type PlotSeries } from '../ui/line-plot.tsx';
import { type Size, useSize } from '../ui/use-size.ts';
import { type Page, turnKnob } from './course.ts';
import { CurveKnob, SketchKnob } from './drawn-knobs.tsx';
import { KnobBar } from './knob-bar.tsx';
import { UNTOUCHED, useLearn } from './learn-state.ts';
import { type Knob, nearestStop, type Plot, startOf } from './lesson.ts';
import { PictureTile, Veil } from './picture-tile.tsx';
import { useFigure } from './use-figure.ts';

/** In CSS pixels, at a font size of 13: between tiles, and a tile's title and notes. */
const GAP = 16;
const CAPTIONS = 60;
/** Of the figure's height, where it has plots too. */
const PICTURES_SHARE = 0.57;

export function StepStage({ page }: { page: Page }): ReactNode {
  const { key, step } = page;
  const work = useLearn((state) => state.work[key] ?? UNTOUCHED);
  const seed = useLearn((state) => state.seed);
  const values = { ...startOf(step), ...work.values };
  const { value: figure, failure, isCurrent } = useFigure(step, values, seed);
  const element = useRef<HTMLDivElement>(null);
  const measured = useSize(element);
  const size = measured ?? { width: 0, height: 0 };
  // Nothing is shown until all has its place, so that nothing moves from under the pointer.
  const shown = measured ? figure : undefined;
  const { pictures = [], plots = [] } = shown ?? {};
  const isRevealed = work.prediction !== null;
  const isLocked = (name: string): boolean => !isRevealed && name in (step.change ?? {});
  const knobOf = (kind: Knob['kind']): string | undefined =>
    shown && Object.keys(step.knobs).find((name) => step.knobs[name].kind === kind);
  const [sketch, curve] = [knobOf('sketch'), knobOf('curve')];
  const hasPlots = plots.length > 0 || curve !== undefined;

  const scale = size.width > 1100 ? 1.15 : 1;
  const fontSize = Math.round(11.5 * scale);
  const room = { ...size, height: size.height * (hasPlots ? PICTURES_SHARE : 1) };
  const { rows, columns, side } = packed(pictures.length, sketch ? 1 : 0, room, scale);
  return (
    <section
      className="lesson-stage"
      aria-label="Figure"
      aria-busy={!isCurrent || !measured}
      style={{ fontSize: 13 * scale }}
    >
      <div ref={element} className="lesson-figure" data-outdated={!isCurrent}>
        <div
          className="lesson-tiles"
          style={{ '--rows': rows, '--columns': columns, '--side': `${side}px` } as CSSProperties}
        >
          {sketch && <SketchKnob page={page} name={sketch} values={values} isLocked={isLocked(sketch)} />}
          {[...pictures.entries()].map(([slot, picture]) => (
            <PictureTile
              key={slot}
              picture={picture}
              isVeiled={picture.secret === true && !isRevealed}
              editing={picture.edits && !isLocked(picture.edits) ? { page, name: picture.edits, values } : undefined}
            />
          ))}
        </div>
        {hasPlots && (
          <div className="lesson-plots">
            {curve && (
              <CurveKnob page={page} name={curve} values={values} isLocked={isLocked(curve)} fontSize={fontSize} />
            )}
            {[...plots.entries()].map(([slot, plot]) => (
              <figure key={slot} className="lesson-plot" aria-label={plot.label}>
                <figcaption>{plot.label}</figcaption>
                {plot.secret && !isRevealed ? (
                  <Veil />
                ) : (
                  <LinePlot
                    {...plot}
                    series={plot.series.filter(({ secret }) => isRevealed || !secret).map((one) => bolder(one, scale))}
                    fontSize={fontSize}
                    onPick={plot.sets && !isLocked(plot.sets) ? (x) => pick(page, plot, x) : undefined}
                  />
                )}
              </figure>
            ))}
          </div>
        )}
      </div>
      {failure && isCurrent && (
        <p className="figure-status warning" role="alert">
          {failure}
        </p>
      )}
      {!isCurrent && <p className="figure-status">Computing…</p>}
      <KnobBar page={page} values={values} isLocked={isLocked} isBusy={!isCurrent} />
    </section>
  );
}

/** The arrangement that makes square tiles largest. A pad has a column to itself. */
function packed(count: number, pads: number, room: Size, scale: number): Record<'rows' | 'columns' | 'side', number> {
  const [one, two] = [1, 2].map((rows) => {
    const columns = Math.max(1, Math.ceil(count / rows) + pads);
    const wide = (room.width + GAP) / columns - GAP;
    const tall = (room.height + GAP / 2) / rows - GAP / 2 - CAPTIONS * scale;
    return { rows, columns, side: Math.max(0, Math.floor(Math.min(wide, tall))) };
  });
  return two.side > one.side ? two : one;
}

/** For a projector. */
function bolder(series: PlotSeries, scale: number): PlotSeries {
  const isLine = series.shape === undefined || series.shape === 'area';
  return isLine ? { ...series, width: (series.width ?? 1.75) * scale ** 2 } : series;
}

function pick(page: Page, { sets = '', xAxis }: Plot, x: number): void {
  const knob = page.step.knobs[sets];
  if (knob.kind === 'slider') turnKnob(page, sets, () => nearestStop(knob.stops, x, xAxis?.log));
}
