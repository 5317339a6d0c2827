/** What the Learn workspace asks of the engine. */
export type LearnApi = Record<never, never>;
