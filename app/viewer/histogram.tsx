import type { ReactNode } from 'react';
import { Slider, SliderThumb, SliderTrack } from 'react-aria-components';
import { clamp, significant } from '../../src/core/statistics.ts';
import type { PanelId, Range } from '../../src/core/view.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { NumberInput } from '../ui/number-input.tsx';
import { strokeOf } from '../ui/panel-style.tsx';

interface Props {
  name: string;
  curves: { id: PanelId; histogram: number[] }[];
  domain: Range;
  range: Range;
  /** The range then stays centred on zero. */
  signed: boolean;
  gradient: string;
  automatic: boolean;
  /** Undefined asks for the automatic contrast. */
  onChange(range: Range | undefined): void;
}

const STEP = 0.005;
const ENDS = ['low', 'high'];

/** Counts on a logarithmic axis, under two handles that set the contrast. */
export function Histogram({ name, curves, domain, range, signed, gradient, automatic, onChange }: Props): ReactNode {
  const span = domain[1] - domain[0];
  const shares = range.map((value) => clamp((value - domain[0]) / span, 0, 1));
  // Enough digits to tell two steps apart, however far the data is from zero.
  const digits = 3 + Math.max(0, Math.ceil(Math.log10(Math.max(...domain.map(Math.abs)) / span)));
  const setEnd = (end: number, value: number): void => {
    const next: Range = signed
      ? [-Math.abs(value), Math.abs(value)]
      : end === 0
        ? [value, range[1]]
        : [range[0], value];
    if (next[0] < next[1]) onChange(next);
  };
  const onSlide = (next: number[]): void => {
    // The slider rounds both handles to its steps; only the one that moved is taken.
    const end = Math.abs(next[0] - shares[0]) > Math.abs(next[1] - shares[1]) ? 0 : 1;
    setEnd(end, significant(domain[0] + next[end] * span, digits));
  };
  const top = Math.log1p(Math.max(1, ...curves.flatMap(({ histogram }) => histogram)));

  return (
    <div className="histogram">
      <div className="row">
        <span className="grow">{name}</span>
        {!automatic && <IconButton icon="reset" label={`Reset ${name} contrast`} onPress={() => onChange(undefined)} />}
        {ENDS.map((word, end) => (
          <NumberInput
            key={word}
            label={`${name} ${word}`}
            value={significant(range[end], digits + 1)}
            onChange={(value) => setEnd(end, value)}
          />
        ))}
      </div>
      <Slider
        aria-label={`${name} contrast`}
        value={shares}
        maxValue={1}
        step={STEP}
        formatOptions={{ style: 'percent' }}
        onChange={onSlide}
      >
        <SliderTrack className="histogram-track">
          <div
            className="histogram-range"
            style={{ left: `${100 * shares[0]}%`, right: `${100 - 100 * shares[1]}%`, backgroundImage: gradient }}
          />
          <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
            {curves.map(({ id, histogram }) => (
              <polyline
                key={id}
                points={histogram
                  .map((count, bin) => `${(bin + 0.5) / histogram.length},${1 - Math.log1p(count) / top}`)
                  .join(' ')}
                style={curves.length > 1 ? strokeOf(id) : { stroke: strokeOf(id).stroke }}
              />
            ))}
          </svg>
          {ENDS.map((word, end) => (
            <SliderThumb key={word} className="histogram-handle" index={end} aria-label={`${word} end`} />
          ))}
        </SliderTrack>
      </Slider>
    </div>
  );
}
