/** The system's picker, for a menu item, which cannot hold an input of its own. Empty if it is cancelled. */
export function pickFiles(what: 'files' | 'folder'): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), {
    type: 'file',
    multiple: true,
    webkitdirectory: what === 'folder',
  });
  return new Promise((resolve) => {
    for (const type of ['change', 'cancel']) input.addEventListener(type, () => resolve([...(input.files ?? [])]));
    input.click();
  });
}
