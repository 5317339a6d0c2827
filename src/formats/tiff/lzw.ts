// TIFF 6.0, section 13. The project's own, because @developmentseed/lzw-tiff-decoder 0.2.2 never returns from some
// damaged strips, and a synchronous call cannot be timed out.

const CLEAR = 256;
const END = 257;
const FIRST_FREE = 258;
const TABLE_SIZE = 4096;

// Every string in the table has already been output, so an entry is just a stretch of the output.
const starts = new Int32Array(TABLE_SIZE);
const lengths = new Int32Array(TABLE_SIZE);

/** Stops at `capacity` bytes, at the end of the data, or at a code that is not in the table. */
export function decompressLzw(bytes: Uint8Array, capacity: number): Uint8Array {
  const out = new Uint8Array(capacity);
  let filled = 0;
  let free = FIRST_FREE;
  let width = 9;
  let previousLength = 0;
  let held = 0;
  let heldBits = 0;

  for (let at = 0; filled < capacity; ) {
    for (; heldBits < width && at < bytes.length; heldBits += 8) held = (held << 8) | bytes[at++];
    if (heldBits < width) break;
    heldBits -= width;
    const code = (held >>> heldBits) & ((1 << width) - 1);
    if (code === END) break;
    if (code === CLEAR) {
      free = FIRST_FREE;
      width = 9;
      previousLength = 0;
      continue;
    }

    // The new entry is the previous string and the first byte of this one, which comes right after it.
    if (previousLength > 0 && free < TABLE_SIZE) {
      starts[free] = filled - previousLength;
      lengths[free++] = previousLength + 1;
      // TIFF widens its codes one entry early.
      if (free + 1 === 1 << width && width < 12) width++;
    }
    if (code >= free) break;
    if (code < CLEAR) {
      previousLength = 1;
      out[filled++] = code;
    } else {
      previousLength = lengths[code];
      const end = Math.min(filled + previousLength, capacity);
      for (let from = starts[code]; filled < end; ) out[filled++] = out[from++];
    }
  }
  return out.subarray(0, filled);
}
