// Runs a TypeScript file under Node with Vite's transforms, which `.wgsl?raw` imports need.
import { resolve } from 'node:path';
import { runnerImport } from 'vite';

const [entry] = process.argv.splice(2, 1);
await runnerImport(resolve(entry));
