// A link's fragment: #v1/workspace/state, where the state is JSON, in zlib's format, in base64url. See docs/links.md.
import { InputError } from '../../src/core/errors.ts';
import type { WorkspaceId } from '../shell/session.ts';
import { ADAPTERS } from './adapter.ts';

const VERSION = 1;
const FORM = /^#v(\d+)\/([a-z]+)(?:\/(.*))?$/;
/** Bounds what inflating can make of a link. */
const MOST_CHARACTERS = 100_000;

export interface Link {
  workspace: WorkspaceId;
  /** Not checked yet. Without it, a link only chooses the workspace. */
  state?: unknown;
}

export async function fragmentOf({ workspace, state }: Link): Promise<string> {
  const start = `#v${VERSION}/${workspace}`;
  if (state === undefined) return start;
  const bytes = await piped(JSON.stringify(state), new CompressionStream('deflate')).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(''));
  const fragment = `${start}/${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
  if (fragment.length > MOST_CHARACTERS) throw new InputError('There is more here than a link can hold.');
  return fragment;
}

export async function linkOf(fragment: string): Promise<Link> {
  if (Number(/^#v(\d+)\//.exec(fragment)?.[1]) > VERSION)
    throw new InputError('This link is from a newer version of Resolvent.');
  const [, version, workspace, text] = FORM.exec(fragment) ?? [];
  if (Number(version) !== VERSION || !Object.hasOwn(ADAPTERS, workspace) || fragment.length > MOST_CHARACTERS)
    throw new InputError('This is not a link that Resolvent made.');
  return { workspace: workspace as WorkspaceId, state: text === undefined ? undefined : await stateOf(text) };
}

/** zlib's checksum catches a changed character, which could otherwise pass for another number. */
async function stateOf(text: string): Promise<unknown> {
  try {
    const bytes = Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (one) => one.charCodeAt(0));
    return await piped(bytes, new DecompressionStream('deflate')).json();
  } catch {
    throw new InputError('This link is damaged, or was cut short.');
  }
}

function piped(data: BlobPart, stream: CompressionStream | DecompressionStream): Response {
  return new Response(new Blob([data]).stream().pipeThrough(stream));
}
