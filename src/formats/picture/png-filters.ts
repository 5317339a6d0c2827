/**
 * Undoes a row's filter in place (W3C PNG, section 9), or returns false if it names none. The filter's number is the
 * first byte of `row`, and `step` is the bytes in a pixel.
 */
export function unfilter(row: Uint8Array, above: Uint8Array, step: number): boolean {
  const { length } = row;
  const filter = row[0];
  if (filter === 1) {
    for (let i = 1 + step; i < length; i++) row[i] += row[i - step];
  } else if (filter === 2) {
    for (let i = 1; i < length; i++) row[i] += above[i];
  } else if (filter === 3) {
    for (let i = 1; i <= step; i++) row[i] += above[i] >> 1;
    for (let i = 1 + step; i < length; i++) row[i] += (row[i - step] + above[i]) >> 1;
  } else if (filter === 4) {
    for (let i = 1; i <= step; i++) row[i] += above[i];
    for (let i = 1 + step; i < length; i++) row[i] += paeth(row[i - step], above[i], above[i - step]);
  }
  return filter <= 4;
}

function paeth(left: number, up: number, corner: number): number {
  const toLeft = Math.abs(up - corner);
  const toUp = Math.abs(left - corner);
  const toCorner = Math.abs(left + up - 2 * corner);
  if (toLeft <= toUp && toLeft <= toCorner) return left;
  return toUp <= toCorner ? up : corner;
}
