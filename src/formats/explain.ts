import * as v from 'valibot';
import { messageOf } from '../core/errors.ts';

/** The cause of a failure to parse, with the place in the document if a schema found it. */
export function explain(error: unknown): string {
  const path = v.isValiError(error) && v.getDotPath(error.issues[0]);
  return path ? `${path}: ${messageOf(error)}` : messageOf(error);
}
