import { type ReactNode, useMemo, useState } from 'react';
import { describePsf } from '../../../src/core/psf.ts';
import type { Plane } from '../../../src/core/stack.ts';
import { useSession } from '../../shell/session.ts';
import { Equation } from '../../ui/equation.tsx';
import { EstimateScale, ViewHeading } from '../controls.tsx';
import { lookOf, useColourMap, useLooks } from '../looks.ts';
import { brief } from '../numbers.ts';
import { Outline } from '../plane-view.tsx';
import type { Recording } from '../recording.ts';
import { Tile } from '../tile.tsx';
import { useUnroll } from '../unroll-state.ts';

const FORWARD = String.raw`\term{y}{y} = \term{H}{H}\,\term{x}{x} + \text{noise}`;
const MISFIT = String.raw`\underbrace{\tfrac12 \lVert \term{y}{y} - \term{H}{H}\term{x}{x} \rVert^2}_{\text{explain the data}}`;
const PRIORS = {
  spikes: String.raw`\min_{x \ge 0}\; ${MISFIT} + \underbrace{\lambda \lVert \term{x}{x} \rVert_1}_{\text{with few sources}}`,
  image: String.raw`\min_x\; ${MISFIT} + \underbrace{\lambda \lVert W\term{x}{x} \rVert_1}_{\text{with few edges}}`,
};

export function ProblemView({ recording: { posed } }: { recording: Recording }): ReactNode {
  const { overview, region, observed, truth, psf, calibration, stack, layers } = posed;
  const { kind, scene, lambda, iterations } = calibration;
  const looks = useLooks(posed);
  const map = useColourMap(kind);
  const isDegraded = useSession((state) => state.settings.degrade !== null);
  const [term, setTerm] = useState<string | null>(null);
  const { shrinking } = overview;
  const [x, y, width, height] = [region.left, region.top, region.width, region.height].map((side) => side / shrinking);
  const named = (id: string, words: string): ReactNode => (
    <span className="term-name" data-lit={term === id}>
      {words} <i>{id}</i>
    </span>
  );
  const spot = useMemo(() => centredIn(observed, psf), [observed, psf]);
  const brightest = psf.values.reduce((a, b) => Math.max(a, b));
  return (
    <>
      <ViewHeading title="The camera blurs the scene and adds noise. Deconvolution goes back.">
        <EstimateScale posed={posed} />
      </ViewHeading>
      <div className="tile-row">
        <Tile
          label={isDegraded ? 'Sharp original' : 'Whole frame'}
          figures={<span className="note">click to move the excerpt</span>}
          raster={overview}
          {...lookOf(kind, overview, overview.tint, map)}
          onPick={(at) => useUnroll.setState({ centre: { x: at.x * shrinking, y: at.y * shrinking }, pixel: null })}
        >
          <Outline {...{ x, y, width, height }} />
        </Tile>
        {truth && <Tile label="Truth" title={named('x', 'Scene')} raster={truth} {...looks.estimate} />}
        <Tile
          label="PSF"
          title={named('H', 'Blur')}
          figures={`${psf.width} × ${psf.height}`}
          raster={spot}
          {...lookOf(kind, psf, { range: [0, brightest], gamma: kind === 'spikes' ? 1 : 0.5 }, map)}
        />
        <Tile label="Blurred" title={named('y', 'Camera')} raster={observed} {...looks.observed} />
      </div>
      <div className="statements">
        <div>
          <Equation tex={FORWARD} highlight={term} onHover={setTerm} />
          <p>
            {stack.name}. PSF: {scene.psf && describePsf(scene.psf)}. Noise: σ {brief(scene.noise.sigma)}.
          </p>
        </div>
        <div>
          <Equation tex={PRIORS[kind]} highlight={term} onHover={setTerm} />
          <p>
            With λ = {brief(lambda)}, FISTA is given {iterations} iterations for this. BD²N² has {layers} layers.
          </p>
        </div>
      </div>
    </>
  );
}

/** The PSF at the scale of the excerpt, unless it is the larger. */
function centredIn({ width, height }: Plane, psf: Plane): Plane {
  if (psf.width > width || psf.height > height) return psf;
  const values = new Float32Array(width * height);
  const corner = ((height - psf.height) >> 1) * width + ((width - psf.width) >> 1);
  for (let y = 0; y < psf.height; y++)
    values.set(psf.values.subarray(y * psf.width, (y + 1) * psf.width), corner + y * width);
  return { width, height, values };
}
