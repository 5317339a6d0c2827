import { type PointerEvent, type ReactNode, useLayoutEffect, useRef } from 'react';
import { clamp, significant } from '../../src/core/statistics.ts';
import type { Point } from '../../src/core/view.ts';
import { Swatch } from '../ui/panel-style.tsx';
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
    <figure className="tile" aria-label={title} data-lit={isLit}>
      <figcaption>
        {method && <Swatch id={method} />}
        <span className="clipped">{title}</span>
      </figcaption>
      {isVeiled ? (
        <Veil />
      ) : (
        <>
          <div
            className="tile-picture"
            onPointerMove={point}
            onPointerLeave={() => useHighlight.setState({ term: null, pixel: null })}
          >
            <Pixels picture={picture} />
            <Marks side={plane.width} marks={pixel ? [...marks, { ...pixel, shape: 'box', side: 1 }] : marks} />
            {editing && <PictureEditor {...editing} />}
          </div>
          <div className="colour-bar row" aria-hidden="true">
            {range && (
              <>
                {about(range[0], 3)}
                <span className="grow" style={{ background: MAPS[colours].gradient }} />
                {about(range[1], 3)}
              </>
            )}
          </div>
          <p className="tile-note clipped">
            {pixel ? `${about(valueAt(plane, pixel), 3)} at x ${pixel.x}, y ${pixel.y}` : note}
          </p>
        </>
      )}
    </figure>
  );
}

function Pixels({ picture }: { picture: Picture }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { plane, colours, range: [low, high] = [0, 1] } = picture;
  useLayoutEffect(() => {
    const image = new ImageData(plane.width, plane.height);
    const [pixels, table] = [image.data, MAPS[colours].table].map(({ buffer }) => new Uint32Array(buffer));
    for (const [i, value] of plane.values.entries())
      pixels[i] = table[clamp(Math.round((255 * (value - low)) / (high - low)) || 0, 0, 255)];
    canvas.current?.getContext('2d')?.putImageData(image, 0, 0);
  }, [plane, colours, low, high]);
  return <canvas ref={canvas} width={plane.width} height={plane.height} role="img" aria-label={summaryOf(picture)} />;
}

function summaryOf({ title, plane: { width, height, values }, range, note }: Picture): string {
  let [least, most] = [0, 0];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < values[least]) least = i;
    if (values[i] > values[most]) most = i;
  }
  const extent = `${width} by ${height} pixels, from ${significant(values[least])} to ${significant(values[most])}`;
  const brightest = `greatest at x ${most % width}, y ${Math.floor(most / width)}`;
  return [title, range && `${extent}, ${brightest}`, note].filter(Boolean).join('. ');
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
      <svg className="tile-marks" viewBox="0 0 100 100" aria-hidden="true">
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
