// What the workspaces that show a stack have in common: the sample, and the settings with their seed.
import * as v from 'valibot';
import { InputError } from '../../src/core/errors.ts';
import { SettingsSchema } from '../../src/core/settings.ts';
import type { SampleId } from '../../src/engine/api.ts';
import { changeSketch } from '../psf/choices.ts';
import { usePsfEditor } from '../psf/editor-state.ts';
import { changeSettings, useSession } from '../shell/session.ts';
import { SketchSchema } from './sketch-schema.ts';

const SAMPLES: { [Id in SampleId]: Id } = {
  storm: 'storm',
  spikes: 'spikes',
  photograph: 'photograph',
  micrograph: 'micrograph',
};

export const SessionSchema = v.strictObject({
  sample: v.enum(SAMPLES),
  settings: v.pipe(
    SettingsSchema,
    v.check(({ psf, localize }) => psf?.kind !== 'measured' && !localize.camera.dark, 'It holds data from a file'),
  ),
  /** A drawn PSF, which stands in for that of the settings. */
  sketch: v.optional(SketchSchema),
});
export type SessionState = v.InferOutput<typeof SessionSchema>;

/** Null while the stack is the user's. `leftOut` names whatever else came from their files. */
export function readSession(): { session: SessionState; leftOut: string[] } | null {
  const { inputs, settings } = useSession.getState();
  if (typeof inputs.stack !== 'string') return null;
  const { draft, sketch } = usePsfEditor.getState();
  const { psf, localize } = settings;
  const isMeasured = psf?.kind === 'measured';
  const isDrawn = isMeasured && draft?.choice === 'draw' && draft.over === psf && !draft.unfinished;
  const theirs = {
    PSF: isMeasured && !isDrawn,
    truth: inputs.truth,
    models: Object.values(inputs.models).some(Boolean),
    'dark frames': localize.camera.dark,
  };
  return {
    session: {
      sample: inputs.stack,
      settings: {
        ...settings,
        psf: isMeasured ? null : psf,
        localize: { ...localize, camera: { ...localize.camera, dark: null } },
      },
      ...(isDrawn && { sketch }),
    },
    leftOut: Object.entries(theirs).flatMap(([name, isUsed]) => (isUsed ? name : [])),
  };
}

/** Once the sample is open. */
export function writeSession({ settings, sketch }: SessionState): void {
  const { stack } = useSession.getState();
  if (!stack || settings.channel >= stack.channels || settings.position >= stack.positions)
    throw new InputError('This link asks for a channel or a position that its sample does not have.');
  if (sketch) changeSketch(sketch);
  changeSettings({ ...settings, ...(sketch && { psf: useSession.getState().settings.psf }) });
}
