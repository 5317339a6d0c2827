// What several views have in their headings.
import type { ReactNode } from 'react';
import type { Tint } from '../../src/core/raster.ts';
import { UNROLLED_METHODS } from '../../src/core/unrolling.ts';
import type { Point } from '../../src/core/view.ts';
import type { NetworkStatus } from '../../src/engine/api.ts';
import type { Posed } from '../../src/engine/unroll/api.ts';
import { Icon } from '../ui/icon.tsx';
import { PANEL_NAMES, Swatch } from '../ui/panel-style.tsx';
import { Segmented } from '../ui/segmented.tsx';
import { Switch } from '../ui/switch.tsx';
import { useColourMap, useLooks } from './looks.ts';
import { brief } from './numbers.ts';
import { Outline } from './plane-view.tsx';
import { useUnroll } from './unroll-state.ts';

export function ViewHeading({ title, children }: { title: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <header className="row view-heading">
      <h2 className="grow clipped">{title}</h2>
      {children}
    </header>
  );
}

export function MethodChoice(): ReactNode {
  const method = useUnroll((state) => state.method);
  return (
    <Segmented
      label="Method"
      options={UNROLLED_METHODS.map((id) => ({ id, label: PANEL_NAMES[id] }))}
      value={method}
      onChange={(method) => useUnroll.setState({ method })}
    />
  );
}

export function MethodName({ id }: { id: keyof typeof PANEL_NAMES }): ReactNode {
  return (
    <>
      <Swatch id={id} />
      {PANEL_NAMES[id]}
    </>
  );
}

export function ColourBar({ gradient, tint: { range } }: { gradient: string; tint: Tint }): ReactNode {
  return (
    <span className="row note colour-bar">
      {brief(range[0])}
      <span style={{ backgroundImage: gradient }} />
      {brief(range[1])}
    </span>
  );
}

/** The one scale of all the estimates. */
export function EstimateScale({ posed }: { posed: Posed }): ReactNode {
  const { kind } = posed.calibration;
  const { tint, colours } = useLooks(posed).estimate;
  const { gradient } = useColourMap(kind);
  const lifted = useUnroll((state) => state.lifted);
  return (
    <>
      {colours && <ColourBar gradient={gradient} tint={tint} />}
      {kind === 'spikes' && (
        <Switch label="Square root" note="" isOn={lifted} onChange={(lifted) => useUnroll.setState({ lifted })} />
      )}
    </>
  );
}

/** Says so while a network is not yet, or not at all, the one for this data. */
export function NetworkWarning({ name, network }: { name: string; network: NetworkStatus }): ReactNode {
  const { origin, training, mismatch } = network;
  const state = {
    training: `${name} is still training: step ${training.steps} of ${training.plannedSteps}.`,
    failed: `${name}’s training failed.`,
  }[origin as string];
  const text = state ?? (mismatch && `${name}: ${mismatch}`);
  return (
    text && (
      <p className="warning network-warning" title={text}>
        <Icon name="warning" />
        <span className="clipped">{text}</span>
      </p>
    )
  );
}

/** Around the followed pixel, and wide enough to see in any excerpt. */
export function PixelMark({ posed, pixel: { x, y } }: { posed: Posed; pixel: Point }): ReactNode {
  const side = Math.max(2, posed.region.width / 14);
  return <Outline x={x + 0.5 - side / 2} y={y + 0.5 - side / 2} width={side} height={side} rx={side} />;
}
