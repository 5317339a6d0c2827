import { type CSSProperties, type ReactNode, useState } from 'react';
import { activate, type Curve, dualPathway, handlesOf } from '../../src/core/activation.ts';
import { median, quantiles } from '../../src/core/statistics.ts';
import type { Showing } from '../../src/engine/train/api.ts';
import { Segmented } from '../ui/segmented.tsx';
import { reachOf } from '../unroll/activation-editor.tsx';
import { CurveGlyph } from '../unroll/curve-glyph.tsx';
import { GroupChoice } from '../unroll/group-choice.tsx';
import { brief } from '../unroll/numbers.ts';

/** Of each of DRNN's layers. */
const MOST_UNITS = 48;
/** An activation is close to the identity, so its learning shows best with that taken off. */
const FORMS = [
  { id: 'change', label: 'ψ(u) − u' },
  { id: 'whole', label: 'ψ(u)' },
];

/** The activations as they are now, over what they started as. */
export function ShapesFigure({ showing: { shapes, scene } }: { showing: Showing }): ReactNode {
  const { first, latest } = shapes;
  const [chosen, setGroup] = useState(0);
  const [form, setForm] = useState('change');
  const signed = scene === 'image';
  const group = signed ? chosen : 0;
  const count = latest.method === 'bd2n2' ? latest.curves.length : latest.t.length;
  return (
    <figure className="shapes" aria-label="Activations">
      <figcaption className="row">
        <strong>Activations</strong>
        <span className="note">
          {latest.method === 'bd2n2' ? 'dotted at the start' : 'of some units in each layer; grey at the start'}
        </span>
        {latest.method === 'bd2n2' && <Segmented label="Curves" options={FORMS} value={form} onChange={setForm} />}
        {signed && latest.method === 'bd2n2' && <GroupChoice group={group} onChange={setGroup} />}
      </figcaption>
      <div style={{ '--across': Math.ceil(Math.sqrt(count)), color: `var(--${latest.method})` } as CSSProperties}>
        {latest.method === 'bd2n2' &&
          first.method === 'bd2n2' &&
          [...latest.curves.entries()].map(([l, curves]) => (
            <LayerShape
              key={l}
              layer={l + 1}
              curve={curves[group]}
              before={first.curves[l][group]}
              signed={signed}
              isWhole={form === 'whole'}
            />
          ))}
        {latest.method === 'drnn' &&
          first.method === 'drnn' &&
          [...latest.t.entries()].map(([l, t]) => <UnitFan key={l} layer={l + 1} t={t} before={first.t[l]} />)}
      </div>
    </figure>
  );
}

function LayerShape(props: {
  layer: number;
  curve: Curve;
  before: Curve;
  signed: boolean;
  isWhole: boolean;
}): ReactNode {
  const { layer, curve, before, signed, isWhole } = props;
  const u = before.threshold;
  const changes = [curve, before].flatMap((one) =>
    handlesOf(before).map((at) => Math.abs(activate(one, at, signed) - at)),
  );
  const [now, was] = [curve, before].map((one) => brief(activate(one, u, signed)));
  return (
    <div
      className="shape"
      role="img"
      aria-label={`Layer ${layer} takes ${brief(u)} to ${now}; at the start, to ${was}.`}
    >
      <CurveGlyph
        curve={curve}
        before={before}
        signed={signed}
        reach={reachOf(before)}
        magnified={isWhole ? undefined : 1.2 * Math.max(...changes)}
      />
      <span>{layer}</span>
    </div>
  );
}

function UnitFan({ layer, t, before }: { layer: number; t: Float32Array; before: Float32Array }): ReactNode {
  const reach = 2.5 * quantiles([...t, ...before].map(Math.abs), [0.95])[0] || 1;
  const fanOf = (all: Float32Array): ReactNode =>
    [...all.entries()]
      .filter(([unit]) => unit % Math.ceil(all.length / MOST_UNITS) === 0)
      .map(([unit, own]) => {
        const knee = Math.min(1, Math.abs(own) / reach);
        const points = [-1, -knee, knee, 1].map((s) => `${s},${-dualPathway(s, own / reach)}`);
        return <polyline key={unit} points={points.join(' ')} />;
      });
  return (
    <div
      className="shape fan"
      role="img"
      aria-label={`Layer ${layer} has a median t of ${brief(median(t))}; at the start, ${brief(median(before))}.`}
    >
      <svg viewBox="-1 -1 2 2" preserveAspectRatio="none" aria-hidden="true">
        <g className="before">{fanOf(before)}</g>
        <g>{fanOf(t)}</g>
      </svg>
      <span>
        {layer}: median t = {brief(median(t))}
      </span>
    </div>
  );
}
