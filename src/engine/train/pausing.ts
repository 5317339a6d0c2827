/** A gate for work to wait at, and a clock that stands still while it is shut. */
export class Pausing {
  private shut: { since: number; opened: Promise<void>; open(): void } | undefined;
  private millisecondsShut = 0;

  pause(): void {
    if (this.shut) return;
    let open = (): void => undefined;
    const opened = new Promise<void>((resolve) => {
      open = resolve;
    });
    this.shut = { since: performance.now(), opened, open };
  }

  resume(): void {
    if (!this.shut) return;
    this.millisecondsShut += performance.now() - this.shut.since;
    this.shut.open();
    this.shut = undefined;
  }

  async passed(): Promise<void> {
    while (this.shut) await this.shut.opened;
  }

  seconds(): number {
    return ((this.shut?.since ?? performance.now()) - this.millisecondsShut) / 1000;
  }
}
