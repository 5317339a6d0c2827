import { decoderThreads } from '../../src/browser/decoder-threads.ts';
import { useDecoders } from '../../src/formats/decoders.ts';
import { measure, readThrough } from './measure.ts';

useDecoders(decoderThreads());

self.addEventListener('message', ({ data: { file, timed } }: MessageEvent<{ file: File; timed: boolean }>) =>
  (timed ? measure(file) : readThrough(file)).then(self.postMessage, (error) => self.postMessage(String(error))),
);
