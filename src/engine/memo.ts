import type { Arena } from '../gpu/arena.ts';

/** The latest value under each name, with the GPU memory that it took. Calls under one name must not overlap. */
export class Memo {
  private readonly entries = new Map<string, { inputs: unknown[]; value: unknown; arena: Arena }>();

  constructor(private readonly newArena: () => Arena) {}

  async get<T>(name: string, inputs: unknown[], compute: (arena: Arena) => T | Promise<T>): Promise<T> {
    const old = this.entries.get(name);
    if (old?.inputs.length === inputs.length && old.inputs.every((input, i) => input === inputs[i]))
      return old.value as T;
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
