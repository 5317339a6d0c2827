// Ships a trunk that was trained elsewhere: node scripts/run.js scripts/import-trunk.ts WEIGHTS.safetensors "ORIGIN"
import { readFile, writeFile } from 'node:fs/promises';
import { decodeDrnnLayers, encodeAnyPsfModel } from '../src/formats/model-file.ts';
import { decodeSafetensors } from '../src/formats/safetensors.ts';
import { ANY_PSF_DRNN_PATH } from '../src/methods/drnn/adapt.ts';

const [path, origin] = process.argv.slice(2);
if (!origin) throw new Error('Give the file of weights, then a sentence that says where they came from.');
const layers = decodeDrnnLayers(decodeSafetensors(await readFile(path)).tensors);
await writeFile(`public/${ANY_PSF_DRNN_PATH}`, encodeAnyPsfModel({ method: 'drnn', origin, layers }));
