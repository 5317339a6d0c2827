import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import type { Psf } from '../../src/core/psf.ts';
import { PSF_RANGES } from '../../src/core/psf-schema.ts';
import { airyProblem } from '../../src/core/psf-shapes.ts';
import { significant } from '../../src/core/statistics.ts';
import { changeSettings, useSession } from '../shell/session.ts';
import { Icon } from '../ui/icon.tsx';
import { Setting } from '../ui/setting.tsx';
import { geometricStops, wholeStops } from '../ui/stop-slider.tsx';
import { changeOptics, changeSketch } from './choices.ts';
import { usePsfEditor } from './editor-state.ts';
import { SigmaSetting } from './sigma-setting.tsx';

const limits = (name: keyof typeof PSF_RANGES): { least: number; most: number } => ({
  least: PSF_RANGES[name][0],
  most: PSF_RANGES[name][1],
});

// The sliders cover what is common. The rest can be typed.
const EXTENT = { ...limits('extent'), stops: geometricStops(1, 64) };
const ANGLE = { least: -360, most: 360, stops: wholeStops(0, 180) };
const SHAKE = { ...limits('shake'), whole: true, stops: wholeStops(3, 63, 2) };
const SEED = { least: 0, most: 2 ** 31 - 1, whole: true, stops: wholeStops(0, 99) };
const PAD = { ...SHAKE, least: 5, stops: SHAKE.stops.slice(1) };
const APERTURE = { ...limits('numericalAperture'), stops: wholeStops(10, 150).map((hundredths) => hundredths / 100) };
const WAVELENGTH = { ...limits('wavelengthNm'), stops: wholeStops(350, 800, 5) };

/** For the kinds whose controls need nothing but the PSF itself. */
export function KindControls({ psf }: { psf: Psf }): ReactNode {
  const set = (next: Psf): void => changeSettings({ psf: next });
  switch (psf.kind) {
    case 'gaussian':
      return <SigmaSetting psf={psf} />;
    case 'defocus':
      return (
        <Setting
          label="Diameter, px"
          value={psf.diameter}
          {...EXTENT}
          onChange={(diameter) => set({ ...psf, diameter })}
        />
      );
    case 'motion':
      return (
        <>
          <Setting label="Length, px" value={psf.length} {...EXTENT} onChange={(length) => set({ ...psf, length })} />
          <Setting label="Angle, °" value={psf.angle} {...ANGLE} onChange={(angle) => set({ ...psf, angle })} />
        </>
      );
    case 'shake':
      return (
        <>
          <Setting label="Size, px" value={psf.size} {...SHAKE} onChange={(size) => set({ ...psf, size })} />
          <Setting label="Path" value={psf.seed} {...SEED} onChange={(seed) => set({ ...psf, seed })} />
        </>
      );
    default:
      return null;
  }
}

export function AiryControls(): ReactNode {
  const optics = usePsfEditor((state) => state.optics);
  const inFile = useSession((state) => state.stack?.pixelSizeNm);
  const { numericalAperture, wavelengthNm, pixelSizeNm } = optics;
  const change = (part: Partial<typeof optics>): void => changeOptics({ ...optics, ...part });
  const problem = pixelSizeNm !== null && airyProblem({ ...optics, pixelSizeNm });
  const origin =
    pixelSizeNm === null
      ? "The file does not say. Type the camera's pixel size divided by the magnification."
      : inFile && significant(inFile, 5) === pixelSizeNm
        ? 'from the file'
        : 'given';
  return (
    <>
      <Setting
        label="NA"
        value={numericalAperture}
        {...APERTURE}
        onChange={(value) => change({ numericalAperture: value })}
      />
      <Setting
        label="Wavelength, nm"
        value={wavelengthNm}
        {...WAVELENGTH}
        onChange={(value) => change({ wavelengthNm: value })}
      />
      <Setting
        label="Pixel size, nm"
        value={pixelSizeNm}
        least={1e-3}
        origin={origin}
        onChange={(value) => change({ pixelSizeNm: value })}
      />
      {problem && (
        <p className="warning" role="alert">
          <Icon name="warning" />
          {problem}.
        </p>
      )}
    </>
  );
}

export function SketchControls(): ReactNode {
  const sketch = usePsfEditor((state) => state.sketch);
  return (
    <>
      <Setting
        label="Size, px"
        value={sketch.size}
        {...PAD}
        onChange={(size) => changeSketch({ ...sketch, size: size | 1 })}
      />
      <div className="row">
        <p className="grow note">Drag in the square. Or arrows move the pen, Shift + arrows draw and Space dots.</p>
        <Button className="button small" onPress={() => changeSketch({ ...sketch, strokes: [] })}>
          Clear
        </Button>
      </div>
    </>
  );
}
