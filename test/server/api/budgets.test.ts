import test from 'ava';
import {ListClient} from '../../../sdk/list/index.ts';
import {startMaster} from '../../helpers/master.ts';
import {freePort} from '../../helpers/scratch.ts';

const key = 'the key that the masters share';

async function startTier(t, masters) {
  const port = await freePort();
  // With this budget, no entry may take more than 2 KiB.
  const server = {
    port,
    publicUrl: `http://127.0.0.1:${port}`,
    serverTimeoutSeconds: 10,
    maxListKiBPerIP: 128,
  };
  return startMaster(t, {roles: ['api', 'publisher'], server, masters});
}

test('over budget, a server is warned, and both tiers have its bulky fields in its details', async (t) => {
  const primary = await startTier(t, {key});
  const second = await startTier(t, {key, primary: primary.url});
  const bulk = {
    Description: '[B]rules[/B] '.repeat(150).trim(),
    Custom: {four: {levels: {deep: {ok: true}}}},
  };
  const {json} = await primary.post({
    Event: 'mapLoad',
    Port: 1,
    Name: 'x',
    ...bulk,
    Details: {mods: [1], Custom: 2},
  });
  t.like(json.warnings, [{code: 'over_budget'}]);
  t.regex(json.warnings[0].message, /maxListKiBPerIP.*in this server's details.*: Description, Custom\.$/);

  const {DetailsRevision} = await primary.listed(([server]) => server);
  await second.listed(([server]) => server?.DetailsRevision === DetailsRevision);
  for (const {url} of [primary, second]) {
    const client = new ListClient({masters: [url]});
    const {servers} = await client.refresh();
    t.like(servers, [{InDetails: ['Description', 'Custom'], Description: undefined}]);
    t.deepEqual(await client.details(servers[0]), {...bulk, mods: [1], 'Details.Custom': 2});
  }
});

test('Details and Custom are measured as they would be published', async (t) => {
  const master = await startMaster(t, {roles: ['api']});
  const post = (name, numbers) =>
    master.post(`{"Port":1,"Name":"x","${name}":{"a":[${Array(numbers).fill('9e20')}]}}`);
  const {status, json} = await post('Details', 3200);
  t.is(status, 413);
  t.regex(json.message, /^Details takes 70407 bytes as it is published/);
  t.regex((await post('Custom', 100)).json.message, /^Custom takes 2207 bytes/);
  t.is((await post('Details', 700)).status, 200);
});
