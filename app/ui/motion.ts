/** Two pictures a second are a slide show, and too few to flicker. */
const CALM_MS = 500;

/** How long to show each picture of something that plays, which is longer for those who ask for reduced motion. */
export function frameMilliseconds(usual: number): number {
  return matchMedia('(prefers-reduced-motion: reduce)').matches ? Math.max(usual, CALM_MS) : usual;
}
