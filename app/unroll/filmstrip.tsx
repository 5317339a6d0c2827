import './filmstrip.css';
import { type CSSProperties, memo, type PointerEvent, type ReactNode, useEffect } from 'react';
import { UNROLLED_METHODS } from '../../src/core/unrolling.ts';
import type { Posed, Run } from '../../src/engine/unroll/api.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { frameMilliseconds } from '../ui/motion.ts';
import { firstLayerOf, goToLayer, layerOf, stepLayer, togglePlaying, useShow } from './actions.ts';
import { reachOf } from './activation-editor.tsx';
import { MethodName } from './controls.tsx';
import { CurveGlyph } from './curve-glyph.tsx';
import { useLooks } from './looks.ts';
import { PlaneView } from './plane-view.tsx';
import type { Recording } from './recording.ts';
import { StepButton } from './step-button.tsx';
import { useUnroll } from './unroll-state.ts';

const LAYER_MS = 350;
/** With more layers than this, only every fourth has its number. */
const MOST_NUMBERED = 32;

/** The network as a chain of layers, each with its activation and what it puts out. */
export function Filmstrip({ recording: { posed, runs } }: { recording: Recording }): ReactNode {
  const state = useUnroll();
  const { view, method, edits } = state;
  const playing = useShow((show) => show.playing);
  const { layers } = posed;
  const layer = layerOf(state, posed);
  const signed = posed.calibration.kind === 'image';
  const group = signed ? state.group : 0;

  useEffect(() => {
    if (!playing) return undefined;
    if (layer >= layers) return useShow.setState({ playing: false });
    const timer = setTimeout(() => useUnroll.setState({ layer: layer + 1 }), frameMilliseconds(LAYER_MS));
    return () => clearTimeout(timer);
  }, [playing, layer, layers]);

  const scrub = (event: PointerEvent): void => {
    if (event.type === 'pointerdown') event.currentTarget.setPointerCapture(event.pointerId);
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    goToLayer(Math.floor(((event.clientX - left) / width) * (layers + 1)));
  };
  const methods = view === 'layers' ? UNROLLED_METHODS : [method];
  return (
    <section
      className="filmstrip"
      aria-label="Layers of the network"
      style={{ '--columns': layers + 1, '--layer': layer, '--method': `var(--${method})` } as CSSProperties}
    >
      <div className="strip-names">
        <div className="row transport">
          <StepButton
            label="Previous layer"
            back
            isDisabled={layer <= firstLayerOf(view)}
            onPress={() => stepLayer(-1)}
          />
          <IconButton icon={playing ? 'pause' : 'play'} label={playing ? 'Pause' : 'Play'} onPress={togglePlaying} />
          <StepButton label="Next layer" isDisabled={layer >= layers} onPress={() => stepLayer(1)} />
        </div>
        {methods.map((id) => (
          <strong key={id} className="row">
            <MethodName id={id} />
          </strong>
        ))}
      </div>
      <div className="strip-layers" onPointerDown={scrub} onPointerMove={scrub}>
        <input
          type="range"
          className="visually-hidden"
          aria-label="Layer"
          aria-valuetext={`${layer} of ${layers}`}
          min={firstLayerOf(view)}
          max={layers}
          value={layer}
          onChange={(event) => goToLayer(event.target.valueAsNumber)}
        />
        <div className="strip-cursor" />
        <div className="strip-row strip-network" aria-hidden="true">
          <div>
            <span className="layer-box start">{layers > MOST_NUMBERED ? 0 : 'start'}</span>
          </div>
          {[...runs[method].layers.entries()].map(([l, { activations, unedited }]) => (
            <div key={l}>
              <span
                className="layer-box"
                data-edited={edits.some((edit) => edit.method === method && edit.layer === l + 1)}
              >
                <CurveGlyph curve={activations[group]} signed={signed} reach={reachOf(unedited[group])} />
                {(layers <= MOST_NUMBERED || l % 4 === 3) && <span>{l + 1}</span>}
              </span>
            </div>
          ))}
        </div>
        {methods.map((id) => (
          <Frames key={id} posed={posed} run={runs[id]} />
        ))}
      </div>
    </section>
  );
}

const Frames = memo(({ posed, run }: { posed: Posed; run: Run }): ReactNode => {
  const { estimate } = useLooks(posed);
  return (
    <div className="strip-row strip-frames">
      {[...run.estimates.entries()].map(([l, raster]) => (
        <PlaneView key={l} raster={raster} {...estimate} />
      ))}
    </div>
  );
});
