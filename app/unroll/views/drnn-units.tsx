import { type ReactNode, useMemo } from 'react';
import { dualPathway } from '../../../src/core/activation.ts';
import { significant } from '../../../src/core/statistics.ts';
import type { OpenedPatch } from '../../../src/engine/unroll/api.ts';
import { Equation } from '../../ui/equation.tsx';
import { LinePlot } from '../../ui/line-plot.tsx';
import { NumberInput } from '../../ui/number-input.tsx';
import { signedLook, useTypeSize } from '../looks.ts';
import { brief } from '../numbers.ts';
import { signedTint } from '../paint.ts';
import { Outline } from '../plane-view.tsx';
import { Tile } from '../tile.tsx';
import { useUnroll } from '../unroll-state.ts';

type Hidden = OpenedPatch['hidden'];
type Unit = { layer: number; index: number };

/** The chosen unit if the network has it, or else the one of the first layer with the widest dead zone. */
export function unitIn(hidden: Hidden, chosen: Unit | null): Unit | undefined {
  if (chosen && chosen.index < hidden[chosen.layer]?.t.length) return chosen;
  const t = hidden.at(0)?.t;
  return t && { layer: 0, index: t.reduce((best, own, i) => (own < t[best] ? i : best), 0) };
}

/** Its units in a square, in order. */
export function HiddenLayer(props: { number: number; layer: Hidden[number]; chosen?: number }): ReactNode {
  const { number, layer, chosen } = props;
  const { outputs, t } = layer;
  const side = Math.ceil(Math.sqrt(outputs.length));
  const { raster, tint } = useMemo(() => {
    const values = new Float32Array(side * side);
    values.set(outputs);
    // Units with t = 0 only carry the linear result, on a scale of its own.
    const bending = outputs.filter((_, i) => t[i] !== 0);
    return {
      raster: { width: side, height: side, values },
      tint: signedTint(bending.length ? bending : outputs, 0.97),
    };
  }, [outputs, t, side]);
  return (
    <Tile
      label={`Hidden ${number + 1}`}
      figures={<span className="note">{outputs.length} units</span>}
      raster={raster}
      {...signedLook(tint)}
      onPick={({ x, y }) => choose(number, Math.min(y * side + x, outputs.length - 1))}
    >
      {chosen !== undefined && <Outline x={chosen % side} y={Math.floor(chosen / side)} width={1} height={1} />}
    </Tile>
  );
}

export function UnitCurve({ hidden, unit: { layer, index } }: { hidden: Hidden; unit: Unit }): ReactNode {
  const { plots } = useTypeSize();
  const [sum, t, output] = (['sums', 't', 'outputs'] as const).map((kind) => hidden[layer][kind][index]);
  const reach = significant(Math.max(4 * Math.abs(t), 1.25 * Math.abs(sum)) || 1, 2);
  const x = [...new Set([-reach, -Math.abs(t), Math.abs(t), reach])];
  const meaning =
    t < 0
      ? 'below zero, so it is a soft threshold'
      : t > 0
        ? 'above zero, so small sums are doubled'
        : 'so it is linear';
  const softened = hidden[layer].t.filter((own) => own < 0).length;
  return (
    <div className="unit-curve">
      <div className="unit-words">
        <div className="row">
          Hidden
          <NumberInput
            label="Hidden layer"
            value={layer + 1}
            least={1}
            most={hidden.length}
            whole
            onChange={(value) => choose(value - 1, Math.min(index, hidden[value - 1].t.length - 1))}
          />
          unit
          <NumberInput
            label="Unit"
            value={index + 1}
            least={1}
            most={hidden[layer].t.length}
            whole
            onChange={(value) => choose(layer, value - 1)}
          />
        </div>
        <Equation tex={String.raw`\begin{aligned} g(s) = {} & \max(0, s + t) \\ & - \max(0, t - s) \end{aligned}`} />
        <p>
          Its <strong>t = {brief(t)}</strong>, {meaning}.
        </p>
        <p>
          Here g({brief(sum)}) = {brief(output)}.
        </p>
        <p className="note">
          {softened} of this layer’s {hidden[layer].t.length} units are soft thresholds. Click any unit above.
        </p>
      </div>
      <LinePlot
        label="The unit’s dual-pathway activation"
        x={x}
        series={[
          { label: 'Identity', values: x, colour: 'muted', dash: [5, 4], width: 1.25 },
          { label: 'g(s)', values: x.map((s) => dualPathway(s, t)), colour: 'drnn', width: 3 },
          { label: 'This patch', x: [sum], values: [output], colour: 'text', shape: 'points', width: plots },
        ]}
        xAxis={{ label: 'Weighted sum s', range: [-reach, reach] }}
        fontSize={plots}
      />
    </div>
  );
}

function choose(layer: number, index: number): void {
  useUnroll.setState({ unit: { layer, index } });
}
