#!/usr/bin/env node
// The Node host for the engine.
import { constants } from 'node:os';
import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { GpuError, InputError } from '../core/errors.ts';
import { useDecoders } from '../formats/decoders.ts';
import { addBlur } from './blur.ts';
import { addConvert } from './convert.ts';
import { decoderThreads } from './decoder-threads.ts';
import { addDeconvolve } from './deconvolve.ts';
import { addInfo } from './info.ts';
import { addLocalize } from './localize.ts';
import { say } from './report.ts';
import { addSimulate } from './simulate.ts';
import { addTrain } from './train.ts';

const EXIT = { failure: 1, badInput: 2 };

// Leaving through `exit` lets an unfinished output be removed.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

useDecoders(decoderThreads(new URL(/* @vite-ignore */ 'decoder-worker.js', import.meta.url)));

const program = new Command('resolvent').description(description).version(version).exitOverride();
for (const add of [addInfo, addConvert, addDeconvolve, addLocalize, addTrain, addSimulate, addBlur]) add(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode && EXIT.badInput;
  } else if (error instanceof InputError || error instanceof GpuError) {
    say(`resolvent: ${error.message}`);
    process.exitCode = error instanceof InputError ? EXIT.badInput : EXIT.failure;
  } else {
    throw error;
  }
}
