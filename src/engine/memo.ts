import type { Arena } from '../gpu/arena.ts';

export function sameInputs(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && a.every((input, i) => input === b[i]);
}

/** The latest value under each name, with the GPU memory that it took. Calls under one name must not overlap. */
export class Memo {
  private readonly entries = new Map<string, { inputs: unknown[]; value: unknown; arena: Arena }>();

  constructor(private readonly newArena: () => Arena) {}

  /** `release` is awaited before the old value goes. */
  async get<T>(
    name: string,
    inputs: unknown[],
    compute: (arena: Arena) => T | Promise<T>,
    release?: () => Promise<void>,
  ): Promise<T> {
    const old = this.entries.get(name);
    if (old && sameInputs(old.inputs, inputs)) return old.value as T;
    await release?.();
    old?.arena.dispose();
    this.entries.delete(name);
    const arena = this.newArena();
    try {
      const value = await compute(arena);
      this.entries.set(name, { inputs, value, arena });
      return value;
    } catch (error) {
      arena.dispose();
      throw error;
    }
  }

  clear(): void {
    for (const { arena } of this.entries.values()) arena.dispose();
    this.entries.clear();
  }
}
