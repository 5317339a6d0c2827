/** What the Localize workspace asks of the engine. */
export type LocalizeApi = Record<never, never>;
