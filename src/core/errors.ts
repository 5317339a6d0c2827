/** The user can mend this one. Its message is a single line that names the file or setting, and the cause. */
export class InputError extends Error {
  override name = 'InputError';
}

/** The GPU refused the work, ran out of memory or went away. */
export class GpuError extends Error {
  override name = 'GpuError';
}

export class Cancelled extends Error {
  override name = 'Cancelled';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
