/** A growing typed array. Doubles hold file offsets exactly, past 4 GB too. */
export class NumberList {
  length = 0;
  #values = new Float64Array(8);

  push(value: number): void {
    if (this.length === this.#values.length) {
      const grown = new Float64Array(2 * this.length);
      grown.set(this.#values);
      this.#values = grown;
    }
    this.#values[this.length++] = value;
  }

  get(index: number): number {
    return this.#values[index];
  }
}
