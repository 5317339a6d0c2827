import { type MessagePort, parentPort } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { serveDecoders } from '../formats/decoder-pool.ts';

serveDecoders(nodeEndpoint(parentPort as MessagePort));
