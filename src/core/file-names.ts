/** macOS leaves a `._name.tif` of its own beside each file on a foreign disk. */
export function isTiffName(name: string): boolean {
  return /^[^.].*\.(tiff?|tf2|tf8|btf|stk|lsm)$/i.test(name);
}

export function isImageName(name: string): boolean {
  return isTiffName(name) || /^[^.].*\.(png|jpe?g)$/i.test(name);
}
