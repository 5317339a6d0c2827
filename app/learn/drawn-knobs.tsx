// The knobs that take up room in the figure.
import type { ReactNode } from 'react';
import { Button } from 'react-aria-components';
import { type Curve, softThreshold } from '../../src/core/activation.ts';
import type { Sketch } from '../psf/sketch.ts';
import { SketchPad } from '../psf/sketch-pad.tsx';
import { ActivationEditor, reachOf } from '../unroll/activation-editor.tsx';
import { turnKnob } from './course.ts';
import type { Knob } from './lesson.ts';
import type { Editing } from './picture-editor.tsx';

type Props = Editing & { isLocked: boolean };

export function SketchKnob({ page, name, values, isLocked }: Props): ReactNode {
  const change = (to: (sketch: Sketch) => Sketch): void => turnKnob(page, name, to);
  return (
    <figure className="lesson-tile sketch-knob" inert={isLocked}>
      <figcaption>{page.step.knobs[name].label}</figcaption>
      <SketchPad sketch={values[name] as Sketch} onChange={change} />
      <p className="row">
        <span className="grow">Draw here</span>
        <Button className="button small" onPress={() => change((sketch) => ({ ...sketch, strokes: [] }))}>
          Clear
        </Button>
      </p>
    </figure>
  );
}

export function CurveKnob({ page, name, values, isLocked, fontSize }: Props & { fontSize: number }): ReactNode {
  const { label, start, ghost } = page.step.knobs[name] as Knob & { kind: 'curve' };
  return (
    <figure className="lesson-plot">
      <figcaption>{label}</figcaption>
      <ActivationEditor
        curve={values[name] as Curve}
        ghost={softThreshold(ghost)}
        signed={false}
        reach={reachOf(start)}
        colour="bd2n2"
        fontSize={fontSize}
        onChange={isLocked ? undefined : (curve) => turnKnob(page, name, () => curve)}
      />
    </figure>
  );
}
