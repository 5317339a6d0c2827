import type { ReactNode } from 'react';
import { Slider, SliderThumb, SliderTrack } from 'react-aria-components';
import type { Column } from '../../../src/core/localizations.ts';
import { clamp, significant } from '../../../src/core/statistics.ts';
import type { ColumnHistogram } from '../../../src/engine/localize/api.ts';
import { useSession } from '../../shell/session.ts';
import { IconButton } from '../../ui/icon-button.tsx';
import { NumberInput } from '../../ui/number-input.tsx';
import { useChosenRun } from '../answers.ts';
import { ABOUT_COLUMNS, titleOf } from '../columns.ts';
import { changeChoices, choicesOf } from '../localize-state.ts';
import { lookOf } from '../panels.ts';
import { NoTable } from './tab-layout.tsx';

type Bounds = [least: number | null, most: number | null];

/** The most useful first. */
const ORDER: Column[] = ['uncertainty', 'intensity', 'sigma', 'detections', 'frame', 'offset', 'bkgstd', 'x', 'y'];
const ENDS = ['least', 'most'];
const STEP = 0.005;

export function FiltersTab(): ReactNode {
  const histograms = useChosenRun()?.table.value?.histograms;
  if (!histograms) return <NoTable>Each column's histogram appears here, with handles that filter the table.</NoTable>;
  return (
    <div className="filters">
      {ORDER.map((column) => histograms[column] && <Filter key={column} column={column} {...histograms[column]} />)}
    </div>
  );
}

function Filter({ column, low, high, all, kept }: ColumnHistogram & { column: Column }): ReactNode {
  const { filters, method } = useSession(choicesOf);
  const bounds: Bounds = filters[column] ?? [null, null];
  const { name, meaning } = ABOUT_COLUMNS[column];
  const whole = column === 'frame' || column === 'detections';
  /** From a bound to its handle, which stands beyond the last whole number that is kept. */
  const outward = (end: number): number => (whole ? end - 0.5 : 0);
  const shares = bounds.map((bound, end) =>
    bound === null ? end : clamp((bound + outward(end) - low) / (high - low), 0, 1),
  );
  const digits = 3 + Math.max(0, Math.ceil(Math.log10(Math.max(Math.abs(low), Math.abs(high)) / (high - low))));
  const valueAt = (share: number, end: number, precision: number): number => {
    const value = low + share * (high - low) - outward(end);
    return whole ? Math.round(value) : significant(value, precision);
  };

  const setBounds = (next: Bounds): void => {
    const { [column]: _, ...others } = filters;
    changeChoices({ filters: next.every((bound) => bound === null) ? others : { ...others, [column]: next } });
  };
  const onSlide = (next: number[]): void => {
    // The slider rounds both handles to its steps; only the one that moved is taken. At its end it bounds nothing.
    const end = Math.abs(next[0] - shares[0]) > Math.abs(next[1] - shares[1]) ? 0 : 1;
    setBounds(
      bounds.with(end, Math.abs(next[end] - end) < STEP / 2 ? null : valueAt(next[end], end, digits + 1)) as Bounds,
    );
  };
  const top = Math.max(1, ...all);
  const outline = (counts: Uint32Array): string =>
    `M0 1${Array.from(counts, (count) => `V${1 - count / top}h1`).join('')}V1z`;

  return (
    <fieldset className="filter" aria-label={`Filter on ${name}`}>
      <div className="row">
        <span className="grow" title={meaning}>
          {titleOf(column)}
        </span>
        {filters[column] && (
          <IconButton icon="reset" label={`Remove the filter on ${name}`} onPress={() => setBounds([null, null])} />
        )}
      </div>
      <Slider
        aria-label={name}
        value={shares}
        maxValue={1}
        step={whole ? Math.max(STEP, 1 / (high - low)) : STEP}
        formatOptions={{ style: 'percent' }}
        onChange={onSlide}
      >
        <SliderTrack className="histogram-track">
          <svg viewBox={`0 0 ${all.length} 1`} preserveAspectRatio="none" aria-hidden="true">
            <path d={outline(all)} fill="var(--edge)" />
            <path d={outline(kept)} fill={`var(--${lookOf(method).colour})`} />
          </svg>
          {ENDS.map((word, end) => (
            <SliderThumb key={word} className="histogram-handle" index={end} aria-label={word} />
          ))}
        </SliderTrack>
      </Slider>
      <div className="row filter-axis note" aria-hidden="true">
        {[0, 0.5, 1].map((share) => (
          <span key={share}>{valueAt(share, share, digits)}</span>
        ))}
      </div>
      <div className="row">
        {ENDS.map((word, end) => (
          <div key={word} className="row grow filter-bound">
            <span className="note">at {word}</span>
            <NumberInput
              label={`${name} at ${word}`}
              value={bounds[end]}
              whole={whole}
              onChange={(value) => setBounds(bounds.with(end, value) as Bounds)}
            />
          </div>
        ))}
      </div>
    </fieldset>
  );
}
