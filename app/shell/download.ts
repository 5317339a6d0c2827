import { useSession } from './session.ts';

/** The browser reads the blob some time after the click. */
const URL_LIFE_MS = 60_000;

export function download(contents: Blob, name: string): void {
  const href = URL.createObjectURL(contents);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
}

/** A name for something made from the open stack, such as `cell-fista.tif`. */
export function outputName(ending: string): string {
  const { stack } = useSession.getState().inputs;
  const stem = typeof stack === 'string' ? stack : stack[0].name.replace(/(\.ome)?\.\w+$/i, '');
  return `${stem}-${ending}`;
}
