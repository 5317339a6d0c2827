import { type PointerEvent, type ReactNode, useLayoutEffect, useRef } from 'react';
import type { Point } from '../../src/core/view.ts';
import { Swatch } from '../ui/panel-style.tsx';
import { painted, summaryOf } from '../unroll/paint.ts';
import { COLOUR_MAPS, GREY, SIGNED_MAP } from '../viewer/colour-maps.ts';
import { useHighlight } from './highlight.ts';
import type { Mark, Picture } from './lesson.ts';
import { about, valueAt } from './lessons/measures.ts';
import { type Editing, PictureEditor, pixelUnder } from './picture-editor.tsx';

const MAPS = { light: COLOUR_MAPS[0], grey: COLOUR_MAPS[GREY], signed: SIGNED_MAP };

export function Veil(): ReactNode {
  return (
    <div className="veil">
      <span aria-hidden="true">?</span>
      Predict first
    </div>
  );
}

export function PictureTile({
  picture,
  isVeiled,
  editing,
}: {
  picture: Picture;
  isVeiled: boolean;
  editing?: Editing;
}): ReactNode {
  const { title, plane, colours, range, note, method, term = null, marks = [] } = picture;
  const isLit = useHighlight((state) => term !== null && state.term === term);
  const pixel = useHighlight((state) => (range && state.pixel?.side === plane.width ? state.pixel : null));
  const point = (event: PointerEvent): void =>
    useHighlight.setState({ term, pixel: { ...pixelUnder(event, plane.width), side: plane.width } });
  return (
    <figure className="lesson-tile" aria-label={title} data-lit={isLit}>
      <figcaption>
        {method && <Swatch id={method} />}
        <span className="clipped">{title}</span>
      </figcaption>
      {isVeiled ? (
        <Veil />
      ) : (
        <>
          <div
            className="lesson-tile-picture"
            onPointerMove={point}
            onPointerLeave={() => useHighlight.setState({ term: null, pixel: null })}
          >
            <Pixels picture={picture} />
            <Marks side={plane.width} marks={pixel ? [...marks, { ...pixel, shape: 'box', side: 1 }] : marks} />
            {editing && <PictureEditor {...editing} />}
          </div>
          <div className="lesson-colour-bar row" aria-hidden="true">
            {range && (
              <>
                {about(range[0], 3)}
                <span className="grow" style={{ background: MAPS[colours].gradient }} />
                {about(range[1], 3)}
              </>
            )}
          </div>
          <p className="lesson-tile-note clipped">
            {pixel ? `${about(valueAt(plane, pixel), 3)} at x ${pixel.x}, y ${pixel.y}` : note}
          </p>
        </>
      )}
    </figure>
  );
}

function Pixels({ picture: { title, plane, colours, range, note } }: { picture: Picture }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const image = painted(plane, { range: range ?? [0, 1], gamma: 1 }, MAPS[colours].table);
    canvas.current?.getContext('2d')?.putImageData(image, 0, 0);
  }, [plane, colours, range]);
  const summary = [`${title}:`, range && summaryOf(plane), note].filter(Boolean).join(' ');
  return <canvas ref={canvas} width={plane.width} height={plane.height} role="img" aria-label={summary} />;
}

/** Drawn in hundredths of the picture, so that a mark is as large on a coarse one as on a fine one. */
function Marks({ side, marks }: { side: number; marks: Mark[] }): ReactNode {
  const unit = 100 / side;
  const at = ({ x, y }: Point): string => `M${(x + 0.5) * unit} ${(y + 0.5) * unit}`;
  const pathOf = (mark: Mark): string => {
    if (mark.shape === 'row') return `${at({ x: -0.5, y: mark.y })}h100`;
    if (mark.shape === 'scale bar') return `M5 95h${mark.length * unit}`;
    if (mark.shape === 'box') {
      const length = mark.side * unit;
      return `${at(mark)}m${-length / 2} ${-length / 2}h${length}v${length}h${-length}z`;
    }
    return (
      at(mark) + { ring: 'm-3.4 0a3.4 3.4 0 1 0 0 -.01z', cross: 'm-2.2 0h4.4m-2.2 -2.2v4.4', dot: 'h0' }[mark.shape]
    );
  };
  const bar = marks.find((mark) => mark.shape === 'scale bar');
  return (
    <>
      <svg className="lesson-tile-marks" viewBox="0 0 100 100" aria-hidden="true">
        {[...new Set(marks.map(({ shape }) => shape))].map((shape) => (
          <path
            key={shape}
            data-shape={shape}
            d={marks.map((mark) => (mark.shape === shape ? pathOf(mark) : '')).join('')}
          />
        ))}
      </svg>
      {bar && <span className="scale-label">{bar.label}</span>}
    </>
  );
}
