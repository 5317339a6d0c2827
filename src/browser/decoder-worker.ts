import { serveDecoders } from '../formats/decoder-pool.ts';

serveDecoders();
