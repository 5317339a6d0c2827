/** Each is two pipelines to compile, and the largest is what a thread's registers hold. */
const RADICES = [12, 9, 8, 6, 5, 4, 3];

export function product(factors: number[]): number {
  return factors.reduce((a, b) => a * b, 1);
}

/** The cheapest stages whose radices multiply to at least `length`. Each stage is one pass over memory. */
export function radicesFor(length: number): number[] {
  const plans = (chosen: number[]): number[][] =>
    product(chosen) >= length
      ? [chosen]
      : RADICES.filter((radix) => radix <= (chosen.at(-1) ?? radix)).flatMap((radix) => plans([...chosen, radix]));
  // The transform's other stages pay for this padding too.
  const cost = (plan: number[]): number => product(plan) * (plan.length + 4);
  return plans([]).reduce((best, plan) => (cost(plan) < cost(best) ? plan : best));
}
