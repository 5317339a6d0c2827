// Cameras that the user has described once, kept in this browser.
import * as v from 'valibot';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { CameraSettingsSchema } from '../../src/core/localize-settings.ts';
import { positive } from '../../src/core/schemas.ts';

const PresetSchema = v.object({ name: v.string(), camera: CameraSettingsSchema, pixelSizeNm: v.nullable(positive) });
export type Preset = v.InferOutput<typeof PresetSchema>;

const KEY = 'resolvent-cameras';

/** They are kept as they were stored, so that one which this version cannot read is not lost by saving another. */
export const useStoredPresets = create<{ presets: unknown[] }>()(
  persist((): { presets: unknown[] } => ({ presets: [] }), {
    name: KEY,
    version: 1,
    migrate: (stored) => stored as { presets: unknown[] },
    merge: (stored) => v.parse(v.fallback(v.object({ presets: v.array(v.unknown()) }), { presets: [] }), stored),
  }),
);

// Another tab's presets would be overwritten by this one's.
window.addEventListener('storage', ({ key }) => key === KEY && useStoredPresets.persist.rehydrate());

export function readable(stored: unknown[]): Preset[] {
  return stored.flatMap((one) => {
    const { success, output } = v.safeParse(PresetSchema, one);
    return success ? output : [];
  });
}

/** Replaces the preset of this name, or removes it. */
export function setPreset(name: string, preset?: Omit<Preset, 'name'>): void {
  useStoredPresets.setState(({ presets }) => ({
    presets: [...presets.filter((one) => readable([one])[0]?.name !== name), ...(preset ? [{ name, ...preset }] : [])],
  }));
}
