export function asObject(value: unknown): Record<string, unknown> | undefined {
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : undefined;
}

/** Metadata that does not parse is treated as absent: the pixels are still good. */
export function parseObject(json: string): Record<string, unknown> | undefined {
  try {
    return json ? asObject(JSON.parse(json)) : undefined;
  } catch {
    return undefined;
  }
}
