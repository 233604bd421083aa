import {readFileSync} from 'node:fs';
import test from 'ava';
import {request} from '../helpers/http.ts';
import {startMaster} from '../helpers/master.ts';
import {startPingResponder} from '../helpers/ping-responder.ts';
import {freePort} from '../helpers/scratch.ts';
import {until} from '../helpers/wait.ts';

test('each role serves its metrics on its own port, and neither nginx nor the API does', async (t) => {
  const metrics = {api: await freePort(), publisher: await freePort(), checker: await freePort()};
  const server = {sqpCheckIntervalSeconds: 0.3, sqpTimeoutMilliseconds: 200};
  const master = await startMaster(t, {nginx: true, metrics, server});
  const [game, silent] = [await startPingResponder(t), await startPingResponder(t)];
  silent.isSilent = true;
  await master.post({Port: 1, Name: 'Up', SQPPort: game.port});
  await master.post({Port: 2, Name: 'Down', SQPPort: silent.port});
  await master.post({Port: 3});

  async function scrape(role) {
    const {headers, bytes} = await request(`http://127.0.0.1:${metrics[role]}/metrics`);
    t.regex(headers['content-type'], /^text\/plain; version=0\.0\.4/);
    return Object.fromEntries(
      [...String(bytes).matchAll(/^(\w\S*) (\S+)$/gm)].map(([, name, value]) => [name, +value]),
    );
  }
  const api = await until(async () => {
    const values = await scrape('api');
    return (
      values['muster_servers{status="online"}'] === 1 &&
      values['muster_servers{status="offline"}'] === 1 &&
      values
    );
  });
  t.like(api, {
    'muster_servers{status="pending"}': 0,
    'muster_heartbeats_total{outcome="success"}': 2,
    'muster_heartbeats_total{outcome="invalid_field"}': 1,
    muster_commit_seconds_count: 2,
  });
  await master.listed((servers) => servers.length === 2);
  const [publisher, checker] = [await scrape('publisher'), await scrape('checker')];
  t.true(publisher.muster_publish_lag_seconds_count > 0 && publisher.muster_published_bytes_total > 0);
  t.true(checker['muster_checks_total{result="answered"}'] > 0);
  t.true(checker['muster_checks_total{result="failed"}'] >= 3);
  for (const values of [api, publisher, checker]) t.true(values.process_resident_memory_bytes > 0);

  const page = readFileSync(new URL('../../docs/operating.md', import.meta.url), 'utf8');
  for (const name of Object.keys({...api, ...publisher, ...checker}).filter((name) =>
    name.startsWith('muster_'),
  ))
    t.true(page.includes(`\`${name.replace(/(_bucket|_sum|_count)?(\{.*)?$/, '')}`), `${name} is documented`);

  for (const url of [master.url, master.apiUrl]) t.is((await request(`${url}/metrics`)).status, 404);
  await t.throwsAsync(request(`http://127.0.0.2:${metrics.api}/metrics`), {code: 'ECONNREFUSED'});
});
