import { type ReactNode, useState } from 'react';
import type { Point } from '../../../src/core/view.ts';
import type { OpenedPatch } from '../../../src/engine/unroll/api.ts';
import { callEngine } from '../../shell/engine-client.ts';
import { useSession } from '../../shell/session.ts';
import { followPixel, pixelIn } from '../actions.ts';
import { MethodName, NetworkWarning, ViewHeading } from '../controls.tsx';
import { lookOf, useColourMap, useLooks } from '../looks.ts';
import { decibels } from '../numbers.ts';
import { Outline } from '../plane-view.tsx';
import { type Recording, useRecording } from '../recording.ts';
import { Tile } from '../tile.tsx';
import { useUnroll } from '../unroll-state.ts';
import { useAnswer } from '../use-answer.ts';
import { HiddenLayer, UnitCurve, unitIn } from './drnn-units.tsx';

export function DrnnView({ recording: { id, posed } }: { recording: Recording }): ReactNode {
  const { pixel: picked, unit: chosen } = useUnroll();
  const [hovered, setHovered] = useState<Point | null>(null);
  const news = useRecording((state) => state.news);
  const file = useSession((state) => state.inputs.models.drnn);
  const looks = useLooks(posed);
  const { kind } = posed.calibration;
  const map = useColourMap(kind);
  const { left, top } = posed.region;
  const wanted = hovered ?? pixelIn(posed, picked);
  const subject = JSON.stringify([id, file?.name, file?.lastModified]);
  const opened = useAnswer(JSON.stringify([subject, wanted, news]), () =>
    callEngine<OpenedPatch>((engine) => engine.unroll.openPatch({ x: left + wanted.x, y: top + wanted.y })),
  );
  const pass = opened.value;
  const result = useAnswer(pass ? JSON.stringify([subject, pass.network]) : null, () =>
    callEngine((engine) => engine.unroll.drnnResult()),
  );
  const heading = (
    <ViewHeading title="DRNN is not unrolled: a dense network turns each blurred patch into its sharp centre">
      {pass && <NetworkWarning name="DRNN" network={pass.network} />}
    </ViewHeading>
  );
  if (!pass) {
    return (
      <>
        {heading}
        <p className="unroll-waiting" role="status">
          {opened.failure ?? 'Running the network…'}
        </p>
      </>
    );
  }

  const { patch, block, hidden, pixel } = pass;
  const around = (side: number): ReactNode => (
    <Outline x={pixel.x - left - (side >> 1)} y={pixel.y - top - (side >> 1)} width={side} height={side} />
  );
  const pointing = { onPick: followPixel, onHover: setHovered };
  const unit = unitIn(hidden, chosen);
  const inset = (patch.width - block.width) / 2;
  const isColour = !looks.estimate.colours;
  return (
    <>
      {heading}
      <div className="tile-row patch-path" aria-busy={!opened.isCurrent}>
        <Tile
          label="Patch"
          figures={`${isColour ? 'green, ' : ''}${patch.width} × ${patch.width}`}
          raster={patch}
          {...lookOf(kind, patch, looks.observed.tint, map)}
        >
          <Outline x={inset} y={inset} width={block.width} height={block.width} />
        </Tile>
        {[...hidden.entries()].map(([l, layer]) => (
          <HiddenLayer key={l} number={l} layer={layer} chosen={unit?.layer === l ? unit.index : undefined} />
        ))}
        <Tile
          label="Block"
          figures={`${block.width} × ${block.width}`}
          raster={block}
          {...lookOf(kind, block, looks.estimate.tint, map)}
        />
      </div>
      <div className="drnn-parts">
        <div className="tile-row" onPointerLeave={() => setHovered(null)}>
          <Tile
            label="Blurred"
            figures={<span className="note">point at it</span>}
            raster={posed.observed}
            {...looks.observed}
            {...pointing}
          >
            {around(patch.width)}
          </Tile>
          {result.value && result.isCurrent ? (
            <Tile
              label="DRNN"
              title={<MethodName id="drnn" />}
              figures={result.value.psnr !== null && decibels(result.value.psnr)}
              raster={result.value.estimate}
              {...looks.estimate}
              {...pointing}
            >
              {around(block.width)}
            </Tile>
          ) : (
            <p className="tile unroll-waiting" role="status">
              {result.failure ?? 'Blending all the blocks…'}
            </p>
          )}
        </div>
        {unit && <UnitCurve hidden={hidden} unit={unit} />}
      </div>
    </>
  );
}
