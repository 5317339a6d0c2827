const SIGNATURES = { TIFF: /^(49492[ab]00|4d4d002[ab])/, PNG: /^89504e47/, JPEG: /^ffd8ff/ };

/** The image format that a file's first four bytes announce. Extensions are too often wrong. */
export function formatOf(head: Uint8Array): string | undefined {
  const hex = Array.from(head.subarray(0, 4), (byte) => byte.toString(16).padStart(2, '0')).join('');
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(hex))?.[0];
}
