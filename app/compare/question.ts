import type { Settings } from '../../src/core/settings.ts';
import { type PanelId, scaleOf } from '../../src/core/view.ts';
import type { Rendered } from '../../src/engine/api.ts';
import { callEngine } from '../shell/engine-client.ts';
import { kindOf, useSession } from '../shell/session.ts';
import { COLOUR_MAPS, SIGNED_MAP } from '../viewer/colour-maps.ts';
import { cameraOf, useView } from '../viewer/view.ts';
import { colourKindOf, type Question, useCompare } from './compare-state.ts';

const SERIES = ['channel', 'position'] as const;
const SCENE = [...SERIES, 'scene', 'psf', 'noise', 'background', 'linearLight'] as const;
const SETTINGS_USED: Record<PanelId, readonly (keyof Settings)[]> = {
  blurred: SERIES,
  truth: SERIES,
  ista: [...SCENE, 'lambda', 'iterations'],
  fista: [...SCENE, 'lambda', 'iterations'],
  bd2n2: [...SCENE, 'seed', 'layers'],
  drnn: [...SCENE, 'seed'],
  wiener: [...SCENE, 'balance'],
  'richardson-lucy': [...SCENE, 'richardsonLucyIterations'],
};
/** These make the blurred frame too, while the stack is degraded. */
const DEGRADING = ['degrade', 'psf', 'seed', 'linearLight'] as const;

/** Null while there is nothing to ask about. */
export function currentQuestion(): Question | null {
  const session = useSession.getState();
  const { stack, opening, inputs, settings, breakdown } = session;
  const view = useView.getState();
  const camera = cameraOf(view, stack);
  if (!camera || breakdown !== null) return null;
  const { panels, mode, contrast, colourMaps } = useCompare.getState();
  const [kind, colourMap] = [kindOf(session), colourMaps[colourKindOf(session)]];
  return { opening, inputs, settings, camera, frame: view.frame, panels, mode, contrast, kind, colourMap };
}

export function ask({ settings, frame, panels, mode, camera, contrast, colourMap }: Question): Promise<Rendered> {
  const colours = { plain: COLOUR_MAPS[colourMap].table, signed: SIGNED_MAP.table };
  return callEngine((engine) => engine.render({ settings, frame, panels, mode, camera, contrast, colours }));
}

/** The panels that `wanted` would fill differently from `answered`, wherever the camera is. */
export function changedPanels(answered: Question, wanted: Question): PanelId[] {
  const causes = (id: PanelId, { inputs, frame, mode, contrast, colourMap, settings, panels }: Question): unknown[] => {
    const scale = scaleOf(id, mode, wanted.kind);
    return [
      panels.includes(id),
      inputs,
      frame,
      scale,
      contrast[scale],
      colourMap,
      ...SETTINGS_USED[id].map((name) => settings[name]),
      ...DEGRADING.map((name) => settings.degrade && id !== 'truth' && settings[name]),
    ];
  };
  return wanted.panels.filter((id) => {
    const before = causes(id, answered);
    return causes(id, wanted).some((cause, i) => cause !== before[i]);
  });
}

export function sameQuestion(a: Question, b: Question): boolean {
  // A setting that no panel uses still changes the calibration that is shown.
  return (
    a.settings === b.settings &&
    changedPanels(a, b).length === 0 &&
    JSON.stringify(a.camera) === JSON.stringify(b.camera)
  );
}
