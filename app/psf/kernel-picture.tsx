import './psf.css';
import type { ReactNode } from 'react';
import type { Weights } from '../../src/core/psf-weights.ts';
import type { Point } from '../../src/core/view.ts';
import { GreyCanvas } from '../ui/grey-canvas.tsx';

/** So that a kernel of a pixel or two does not fill the picture. */
const LEAST_SIDE = 7;
/** Past this a kernel's pixels are smaller than the screen's, and are averaged so that no thin line is lost. */
const MOST_SHARP_SIDE = 127;

interface Props {
  weights: Weights;
  /** The pixel to mark with a cross, as an offset from the middle. */
  origin?: Point;
  /** SVG, in the same coordinates. */
  children?: ReactNode;
}

/** A square with the kernel's own origin in its middle. */
export function KernelPicture({ weights, origin, children }: Props): ReactNode {
  const { width, height } = weights;
  const side = Math.max(LEAST_SIDE, width, height) | 1;
  const percent = (pixels: number): string => `${(100 * pixels) / side}%`;
  const arm = side / 36;
  const cross = `M${-arm} 0H${arm}M0 ${-arm}V${arm}`;
  return (
    <div className="kernel-picture" aria-hidden="true">
      <GreyCanvas
        plane={weights}
        isLight
        style={{
          left: percent((side >> 1) - (width >> 1)),
          top: percent((side >> 1) - (height >> 1)),
          width: percent(width),
          height: percent(height),
          imageRendering: side > MOST_SHARP_SIDE ? 'auto' : 'pixelated',
        }}
      />
      <svg viewBox={`${-side / 2} ${-side / 2} ${side} ${side}`} aria-hidden="true">
        {origin && (
          <g transform={`translate(${origin.x} ${origin.y})`}>
            <path className="halo" d={cross} />
            <path d={cross} />
          </g>
        )}
        {children}
      </svg>
    </div>
  );
}
