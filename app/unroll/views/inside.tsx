import { type ReactNode, useState } from 'react';
import { valueAt } from '../../../src/core/raster.ts';
import type { OpenedLayer } from '../../../src/engine/unroll/api.ts';
import { Equation } from '../../ui/equation.tsx';
import { PANEL_NAMES } from '../../ui/panel-style.tsx';
import { Switch } from '../../ui/switch.tsx';
import { SIGNED_MAP } from '../../viewer/colour-maps.ts';
import { followPixel, pixelIn } from '../actions.ts';
import { ColourBar, MethodChoice, PixelMark, ViewHeading } from '../controls.tsx';
import { signedLook, useColourMap, useLooks } from '../looks.ts';
import { brief } from '../numbers.ts';
import { signedTint } from '../paint.ts';
import { PlaneView } from '../plane-view.tsx';
import type { Recording } from '../recording.ts';
import { useUnroll } from '../unroll-state.ts';

type StageId = keyof OpenedLayer['stages'];

interface Step {
  /** Its name in the equation. */
  term: string;
  title: string;
  words: string;
  stage: StageId;
  tex: string;
}

const SIGNED: StageId[] = ['residual', 'descent', 'cut', 'momentum'];
/** The residual ends as noise, so its scale is fixed at this many deviations. */
const RESIDUAL_REACH = 5;

export function InsideView({ recording: { posed, runs, opened } }: { recording: Recording }): ReactNode {
  const { changes, pixel: picked } = useUnroll();
  const [pointed, setPointed] = useState<string | null>(null);
  const looks = useLooks(posed);
  const { kind, scene } = posed.calibration;
  const { gradient } = useColourMap(kind);
  if (!opened) return null;

  const { method, layer, stages } = opened;
  const { step, momentum } = runs[method].layers[layer - 1];
  const pixel = pixelIn(posed, picked);
  const [now, before] = [`_{${layer}}`, `_{${layer - 1}}`];
  const isDamped = kind === 'image' && method === 'bd2n2';
  const back = String.raw`\eta\,${isDamped ? 'P' : ''}H^{\top}`;
  const psi = (inner: string): string =>
    kind === 'image' ? String.raw`W^{\top}\psi(W ${inner})` : String.raw`\psi(${inner})`;
  const push = String.raw`\beta\,(x${now} - x${before})`;
  const equation = String.raw`\term{step}{u} = \term{input}{z${before}} + \term{step}{${back}}\term{residual}{(y - H z${before})}
    \qquad \term{activation}{x${now} = ${psi('u')}}
    \qquad \term{output}{z${now}} = x${now} + \term{momentum}{${push}}`;
  const shrinks = kind === 'image' ? 'shrinks the wavelet details' : 'shrinks faint values, and zeroes negative ones';
  const steps: Step[] = [
    { term: 'input', title: 'Input', stage: 'input', tex: `z${before}`, words: 'The estimate so far.' },
    {
      term: 'residual',
      title: 'Residual',
      stage: 'residual',
      tex: `r = y - H z${before}`,
      words: 'What it fails to explain, once blurred.',
    },
    {
      term: 'step',
      title: 'Gradient step',
      stage: changes ? 'descent' : 'u',
      tex: changes ? `${back} r` : `u = z${before} + ${back} r`,
      words: `The residual is sent back${isDamped ? ' and sharpened by P' : ''}, with η\u00a0=\u00a0${brief(step)}.`,
    },
    {
      term: 'activation',
      title: 'Activation',
      stage: changes ? 'cut' : 'x',
      tex: changes ? `x${now} - u` : `x${now} = ${psi('u')}`,
      words: `${method === 'bd2n2' ? 'A learned curve' : 'The soft threshold'} ${shrinks}.`,
    },
    {
      term: 'momentum',
      title: 'Momentum',
      stage: 'momentum',
      tex: push,
      words: momentum ? `It keeps going the same way, with β\u00a0=\u00a0${brief(momentum)}.` : 'None here: β = 0.',
    },
    { term: 'output', title: 'Output', stage: 'output', tex: `z${now}`, words: 'The next layer’s input.' },
  ];

  return (
    <>
      <ViewHeading title={`Inside layer ${layer} of ${PANEL_NAMES[method]}`}>
        <Switch label="Changes only" note="" isOn={changes} onChange={(changes) => useUnroll.setState({ changes })} />
        <MethodChoice />
      </ViewHeading>
      <Equation tex={equation} highlight={pointed} onHover={setPointed} />
      <ol className="steps">
        {steps.map(({ term, title, words, stage, tex }, i) => {
          const raster = stages[stage];
          const reach = RESIDUAL_REACH * scene.noise.sigma;
          const isSigned = SIGNED.includes(stage);
          const look = !isSigned
            ? looks.estimate
            : signedLook(stage === 'residual' ? { range: [-reach, reach], gamma: 1 } : signedTint(raster.values));
          return (
            <li key={term} data-lit={pointed === term}>
              <PlaneView label={title} raster={raster} {...look} onPick={followPixel} onHover={() => setPointed(term)}>
                <PixelMark posed={posed} pixel={pixel} />
              </PlaneView>
              <div className="step-words">
                <button
                  type="button"
                  aria-pressed={pointed === term}
                  onFocus={() => setPointed(term)}
                  onPointerEnter={() => setPointed(term)}
                  onClick={() => setPointed(term)}
                >
                  {i + 1}. {title}
                </button>
                <Equation tex={tex} inline />
                <p className="words">{words}</p>
                <p className="note">
                  At the ring: <strong>{brief(valueAt(raster, pixel))}</strong>
                </p>
                {look.colours && <ColourBar gradient={isSigned ? SIGNED_MAP.gradient : gradient} tint={look.tint} />}
              </div>
            </li>
          );
        })}
      </ol>
    </>
  );
}
