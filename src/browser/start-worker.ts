/**
 * Starts the module at `url`, from an import that ends in `?worker&url`. A worker that is loaded by its URL obeys only
 * the policy in its own response, which a static host does not send. One made from a blob inherits the page's.
 */
export function startWorker(url: string, name: string): Worker {
  const source = `import ${JSON.stringify(new URL(url, import.meta.url).href)};`;
  return new Worker(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })), { type: 'module', name });
}
