/** What the Train workspace asks of the engine. */
export type TrainApi = Record<never, never>;
