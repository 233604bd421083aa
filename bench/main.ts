// npm run bench -- [suite…] [--sizes 100,10000,100000] [--seed N] [--out FILE]
import {randomInt} from 'node:crypto';
import {readdirSync, writeFileSync} from 'node:fs';
import {availableParallelism, cpus} from 'node:os';
import {parseArgs} from 'node:util';
import {describeFigure, judge} from './figures.ts';

const {values, positionals} = parseArgs({
  allowPositionals: true,
  options: {
    sizes: {type: 'string', default: '100,10000,100000'},
    seed: {type: 'string', default: String(randomInt(1e6))},
    out: {type: 'string'},
  },
});
const suites = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.ts$/, ''));
const known = [...new Set(['everyday', ...suites])];
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no suite "${unknown}". The suites: ${known.join(', ')}.`);
  process.exit(1);
}

const machine = `${availableParallelism()} cores (${cpus()[0].model}, ${process.arch}), Node.js ${process.version}`;
console.log(`${machine}, seed ${values.seed}`);

const figures = [];
for (const suite of positionals.length > 0 ? positionals : known) {
  console.log(`\n${suite}`);
  const {default: measure} = await import(`./suites/${suite}.ts`);
  await scope(suite, measure);
}
if (values.out) writeFileSync(values.out, JSON.stringify({machine, seed: values.seed, figures}, null, 1));

async function scope(suite, measure) {
  const teardowns = [];
  try {
    return await measure({
      sizes: values.sizes.split(',').map(Number),
      seed: Number(values.seed),
      teardown: (action) => teardowns.unshift(action),
      /** Runs a part whose programs must be gone before the next part starts. */
      scope: (part) => scope(suite, part),
      report(figure) {
        figures.push({suite, ...judge(figure)});
        console.log(`  ${describeFigure(figures.at(-1))}`);
      },
    });
  } finally {
    for (const action of teardowns) await action();
  }
}
