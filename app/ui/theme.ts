import { create } from 'zustand';
import { persist } from 'zustand/middleware';

interface Theme {
  light: boolean;
}

export const useTheme = create<Theme>()(
  persist((): Theme => ({ light: false }), { name: 'resolvent-theme', version: 1 }),
);

function apply({ light }: Theme): void {
  document.documentElement.dataset.theme = light ? 'light' : 'dark';
}

apply(useTheme.getState());
useTheme.subscribe(apply);

/** A colour or font of theme.css, for what is drawn on a canvas. */
export function themeValue(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
