// Dawn waits for the GPU by polling at every turn of the event loop, which keeps a core busy. A software adapter needs
// that core, so there a turn that has nothing else to do sleeps for a moment.
const NAP_MS = 0.25;
/** A turn that takes longer did some work, and more may be waiting. */
const IDLE_TURN_MS = 0.1;
/** Reading a file takes several quick turns in a row. */
const IDLE_TURNS = 20;

let napping = false;

export function napWhileWaiting(): void {
  if (napping) return;
  napping = true;
  const bed = new Int32Array(new SharedArrayBuffer(4));
  let [last, idleTurns] = [0, 0];
  const turn = (): void => {
    idleTurns = performance.now() - last < IDLE_TURN_MS ? idleTurns + 1 : 0;
    if (idleTurns > IDLE_TURNS) Atomics.wait(bed, 0, 0, NAP_MS);
    last = performance.now();
    // Unreferenced, it neither keeps the process alive nor wakes the loop.
    setImmediate(turn).unref();
  };
  turn();
}
