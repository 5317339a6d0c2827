/** What the Unroll workspace asks of the engine. */
export type UnrollApi = Record<never, never>;
