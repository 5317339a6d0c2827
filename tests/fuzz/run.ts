// `npm run fuzz -- [COUNT] [FIRST]`. The trials run in a second process, so that a hang or a crash is seen and named.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { createInterface } from 'node:readline';

const CAP = { seconds: 10, mebibytes: 1024 };
const [count = 100_000, first = 0] = process.argv.slice(2).map(Number);

/** Reports each trial on descriptor 3. */
async function runTrials(): Promise<void> {
  const { trial } = await import('./trial.ts');
  for (let number = first; number < first + count; number++) {
    const start = performance.now();
    const result = await trial(number).catch(({ message }) => ({ failure: message }));
    const spent = { ms: performance.now() - start, mebibytes: process.resourceUsage().maxRSS / 1024 };
    writeSync(3, `${JSON.stringify({ ...result, ...spent })}\n`);
    if (spent.mebibytes > CAP.mebibytes) return;
  }
}

async function watchTrials(): Promise<void> {
  const script = [process.argv[1], import.meta.filename, String(count), String(first)];
  const child = spawn(process.execPath, [`--max-old-space-size=${CAP.mebibytes}`, ...script], {
    env: { ...process.env, RESOLVENT_FUZZING: '1' },
    stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
  });
  const ended = once(child, 'close');
  const [tally, failures] = [{}, []];
  let [next, peak] = [first, 0];
  let watchdog: NodeJS.Timeout | undefined;
  for await (const line of createInterface(child.stdio[3])) {
    const { parser, outcome, failure, ms, mebibytes } = JSON.parse(line);
    watchdog = watchdog?.refresh() ?? setTimeout(() => child.kill('SIGKILL'), 1000 * CAP.seconds);
    if (mebibytes > CAP.mebibytes) failures.push(`Trial ${next} took memory to ${Math.round(mebibytes)} MiB.`);
    [next, peak] = [next + 1, mebibytes];
    if (failure) {
      failures.push(failure);
      continue;
    }
    tally[parser] ??= { read: 0, refused: 0, 'slowest, ms': 0 };
    tally[parser][outcome]++;
    tally[parser]['slowest, ms'] = Math.max(tally[parser]['slowest, ms'], Math.round(ms));
  }
  await ended;
  clearTimeout(watchdog);
  if (child.killed) failures.push(`Trial ${next} did not end in ${CAP.seconds} s.`);
  else if (child.exitCode !== 0) failures.push(`Trial ${next} crashed.`);
  console.table(tally);
  for (const failure of failures) console.log(failure);
  console.log(`${next - first} trials, ${failures.length} failures, ${Math.round(peak)} MiB at most.`);
  process.exitCode = failures.length > 0 ? 1 : 0;
}

await (process.env.RESOLVENT_FUZZING ? runTrials() : watchTrials());
