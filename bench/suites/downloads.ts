import {copyFileSync, mkdirSync} from 'node:fs';
import {join} from 'node:path';
import {prepareMaster} from '../../test/helpers/master.ts';
import {scratchDirectory} from '../../test/helpers/scratch.ts';
import {describeSetup, startFleetMaster} from '../rig/fleet-master.ts';
import {atRate} from '../rig/posting.ts';
import {startBareHttp} from '../rig/programs.ts';
import {wrk} from '../rig/wrk.ts';

const SECONDS = 4;

export default async function (run) {
  for (const size of run.sizes) await run.scope((part) => measure(part, size));
}

async function measure(run, size) {
  const {master, fleet, post} = await startFleetMaster(run, {size});
  await master.startNginx();
  let changes = 0;
  const churn = (seconds) =>
    atRate(Math.max(5, size * 0.017), seconds, () =>
      post(fleet[(++changes * 7919) % size], {Map: `map ${changes}`}),
    );
  const download = (url) =>
    wrk(run, ['-H', 'Accept-Encoding: gzip', url], {seconds: SECONDS, connections: 16});
  const duringChurn = async (url) => (await Promise.all([download(url), churn(SECONDS)]))[0];

  await churn(6);
  const directory = scratchDirectory();
  mkdirSync(join(directory, 'changes'));
  for (const name of ['list.json', 'list.json.gz', 'changes/5.json', 'changes/5.json.gz']) {
    copyFileSync(join(master.directory, name), join(directory, name));
  }
  const figures = [
    {what: 'List downloads', value: await duringChurn(`${master.url}/list.json`), file: 'list.json'},
    {
      what: 'Change file downloads',
      value: await duringChurn(`${master.url}/changes/5.json`),
      file: 'changes/5.json',
    },
  ];
  const withoutNginx = await duringChurn(`${master.apiUrl}/list.json`);
  const untouched = await prepareMaster(run, {publisher: {directory}});
  await untouched.startNginx();
  // Serving a file that is never replaced separates the cost of replacing it from the cost of sharing the cores.
  run.report({
    name: `List downloads during churn, on equally busy cores, ${describeSetup({size})}`,
    value: figures[0].value,
    unit: 'a second',
    baseline: {
      name: 'nginx with an untouched file, during the same churn',
      value: await duringChurn(`${untouched.url}/list.json`),
    },
  });

  await Promise.all(Object.values(master.programs).map((program) => program.stop()));
  for (const {what, value, file} of figures) {
    run.report({
      name: `${what} during churn, ${describeSetup({size})}`,
      value,
      unit: 'a second',
      baseline: {name: 'nginx with an untouched file', value: await download(`${untouched.url}/${file}`)},
    });
  }
  const {port} = await startBareHttp(run, {file: join(directory, 'list.json.gz')});
  run.report({
    name: `List downloads with no nginx, during churn, ${describeSetup({size})}`,
    value: withoutNginx,
    unit: 'a second',
    baseline: {
      name: 'bare node:http with an untouched buffer',
      value: await download(`http://127.0.0.1:${port}/`),
    },
  });
}
