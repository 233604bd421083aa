// npm run fuzz -- [target…] [--seconds 120] [--seed N]
import {randomInt} from 'node:crypto';
import {mkdtempSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {parseArgs} from 'node:util';
import {markdownTable} from '../markdown-table.ts';
import {makeRandom} from '../random.ts';
import {fuzzBBCode, fuzzHeartbeat, fuzzMending} from './heartbeats.ts';
import {fuzzChanges, fuzzList} from './lists.ts';
import {makeMutator} from './mutate.ts';
import {fuzzOtherGame} from './other-games.ts';
import {fuzzQuake3Master} from './quake3-master.ts';
import {fuzzClient, fuzzHost} from './queries.ts';

/** Slowness is judged by processor time, so that a busy machine causes no false findings. */
const SLOW_MS = 1000;

/**
 * Each target returns a function that tries one input, and says whether it was accepted. If it throws, that is a
 * finding.
 */
const TARGETS = {
  heartbeat: fuzzHeartbeat,
  mending: fuzzMending,
  'bb-code': fuzzBBCode,
  'a2s-host': fuzzHost('a2s'),
  'a2s-client': fuzzClient('a2s'),
  'dqp-host': fuzzHost('dqp'),
  'dqp-client': fuzzClient('dqp'),
  'sqp-host': fuzzHost('sqp'),
  'sqp-client': fuzzClient('sqp'),
  'quake3-client': fuzzOtherGame('quake3'),
  'minecraft-client': fuzzOtherGame('minecraft'),
  'bedrock-client': fuzzOtherGame('bedrock'),
  'quake3-master': fuzzQuake3Master,
  list: fuzzList,
  changes: fuzzChanges,
};

const {values, positionals} = parseArgs({
  allowPositionals: true,
  options: {
    seconds: {type: 'string', default: '120'},
    seed: {type: 'string', default: String(randomInt(1e6))},
  },
});
const unknown = positionals.find((name) => !Object.hasOwn(TARGETS, name));
if (unknown) {
  console.error(`There is no target "${unknown}". The targets: ${Object.keys(TARGETS).join(', ')}.`);
  process.exit(1);
}

let findingsFolder;
const rows = [];
for (const name of positionals.length > 0 ? positionals : Object.keys(TARGETS)) rows.push(await fuzz(name));
console.log(markdownTable([['Target', 'Mutated inputs', 'Cases accepted', 'Findings'], ...rows]));
process.exit(findingsFolder ? 1 : 0);

async function fuzz(name) {
  console.log(`${name}: ${values.seconds} s, seed ${values.seed}`);
  const random = makeRandom(`${values.seed} ${name}`);
  const mutate = makeMutator(random);
  const tryOne = await TARGETS[name]({random, mutate, seed: values.seed});
  const findings = new Set();
  const counts = {cases: 0, accepted: 0, inputs: 0};
  for (const endMs = performance.now() + values.seconds * 1000; performance.now() < endMs; counts.cases++) {
    const before = process.cpuUsage();
    try {
      if (await tryOne()) counts.accepted++;
      if (process.cpuUsage(before).user > SLOW_MS * 1000) throw new Error(`a case took over ${SLOW_MS} ms`);
    } catch (error) {
      const kind = error.message.replace(/\d+|".*"/g, '');
      if (!findings.has(kind)) keepFinding(`${name}-${counts.cases}`, error, mutate.inputs);
      findings.add(kind);
    }
    counts.inputs += mutate.inputs.splice(0).length;
  }
  const accepted = `${Math.round((100 * counts.accepted) / counts.cases)}%`;
  return [name, counts.inputs.toLocaleString('en-US'), accepted, findings.size];
}

function keepFinding(name, error, inputs) {
  findingsFolder ??= mkdtempSync(join(tmpdir(), 'muster-fuzz-'));
  inputs.forEach((input, index) => writeFileSync(join(findingsFolder, `${name}.${index}`), input));
  console.error(
    `${error.stack.split('\n').slice(0, 4).join('\n')}\n  Inputs: ${join(findingsFolder, name)}.*`,
  );
}
