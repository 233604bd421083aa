import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {addModerator, adminClient} from '../../helpers/admin.ts';
import {startMaster} from '../../helpers/master.ts';
import {runMuster} from '../../helpers/process.ts';
import {shared} from '../../helpers/shared.ts';
import {until} from '../../helpers/wait.ts';

const moderated = shared(test, async (file) => {
  const master = await startMaster(file, {roles: ['api', 'publisher'], server: {maxListKiBPerIP: 128}});
  return {master, ask: adminClient(master.url, await addModerator(file, master, 'Ada'))};
});
const namesOf = ({json}) => json.servers.map(({entry}) => entry.Name).sort();

test('a moderator sees unlisted servers and hidden addresses, and whom a ban would hit', async (t) => {
  const {master, ask} = await moderated();
  await master.post(
    {Name: 'Secret den', JoinUrl: 'https://play.example/den', HideAddress: true, Unlisted: true},
    {from: '127.20.0.1'},
  );
  await master.post({Name: 'Open dén', Port: 7777}, {from: '127.20.0.2'});
  t.like((await ask('GET servers?search=secret+DEN')).json.servers, [
    {address: '127.20.0.1', range: '127.20.0.0/24'},
  ]);
  for (const query of ['target=127.20.0.9/24', 'target=name:*+den', 'search=127.20.0.'])
    t.deepEqual(namesOf(await ask(`GET servers?${query}`)), ['Open dén', 'Secret den'], query);
  const {total, servers} = (await ask('GET servers?search=127.20.0.&limit=1')).json;
  t.deepEqual([total, servers.length], [2, 1]);
});

test('a second ban of a target replaces the first, and a ban ends by itself', async (t) => {
  const {master, ask} = await moderated();
  const post = () => master.post({Name: 'a', Port: 1}, {from: '127.21.0.1'});
  const first = (await ask('POST bans', {target: '127.21.0.0/16', reason: 'Spam\n😀'})).json;
  t.is((await post()).json.message, '127.21.0.0/16 is banned from this master: Spam 😀');
  await ask('POST bans', {target: '127.21.7.7/16', until: new Date(Date.now() + 2500).toISOString()});
  t.is((await ask(`DELETE bans/${first.id}`)).status, 404);
  await until(async () => (await post()).status === 200);
  t.false((await ask('GET bans')).json.bans.some(({target}) => target === first.target));
});

test('a host pattern refuses a server that claims such a name, and keeps the pattern secret', async (t) => {
  const {master, ask} = await moderated();
  await ask('POST bans', {target: 'host:*.evil.example'});
  const {json} = await master.post({Name: 'a', Port: 1, Hostname: 'A.Evil.example'}, {from: '127.22.0.1'});
  t.is(json.message, "This server's Hostname is banned from this master.");
});

test('a new ban finds a word in a description that a budget has moved to the details', async (t) => {
  const {master, ask} = await moderated();
  const Description = `${'漢'.repeat(2000)} rotter`;
  for (let Port = 1; Port <= 30; Port++)
    await master.post({Name: 'Bulky', Port, Description, Event: 'mapLoad'}, {from: '127.23.0.1'});
  const bulky = (servers) => servers.filter(({Name}) => Name === 'Bulky');
  await master.listed(
    (servers) => bulky(servers).length === 30 && bulky(servers).some(({InDetails}) => InDetails),
  );
  t.is((await ask('GET servers?target=name:*rotter')).json.total, 30);
  await ask('POST bans', {target: 'name:*rotter'});
  await master.listed((servers) => bulky(servers).length === 0);
});

test("the operator's bans stay in force beside the moderators', and cannot be lifted", async (t) => {
  const {master, ask} = await moderated();
  writeFileSync(join(master.home, 'bans.json'), '["name:*knave*"]');
  await until(async () => (await master.post({Name: 'KNAVE', Port: 1}, {from: '127.24.0.1'})).status === 403);
  const {bans} = (await ask('GET bans')).json;
  t.deepEqual(
    bans.find(({target}) => target === 'name:*knave*'),
    {target: 'name:*knave*'},
  );
});

test('a bad ban is refused with its cause', async (t) => {
  const {ask} = await moderated();
  for (const [body, message] of [
    [['127.25.0.1'], /must be an object/],
    [{target: 'name:*'}, /needs a target/],
    [{target: '0.0.0.0/0'}, /every address/],
    [{target: '127.25.0.1', until: '2020-01-01'}, /not in the future/],
    [{target: '127.25.0.1', untill: '2099-01-01'}, /unknown member "untill"/],
    [{target: '127.25.0.1', reason: 'x'.repeat(501)}, /more than 500/],
  ]) {
    const {status, json} = await ask('POST bans', body);
    t.is(status, 400);
    t.regex(json.message, message);
  }
  for (const path of ['servers?target=x', 'servers?limit=-1', 'audit?before=1&before=2'])
    t.is((await ask(`GET ${path}`)).status, 400, path);
});

test('a key has a label and a time of last use, beside plain keys', async (t) => {
  const {master, ask} = await moderated();
  const key = (...args) => runMuster(t, ['key', ...args, '--config', master.config]);
  writeFileSync(join(master.home, 'whitelist.json'), '["unused-key", {"Key": " used-key ", "Label": "Old"}]');
  await key('add', 'used-key', '--label', 'Harbour Hosting');
  await until(async () => (await ask('GET keys')).json.keys[1].label === 'Harbour Hosting');
  await master.post({Name: 'Keyed', Port: 1, APIKey: 'used-key'}, {from: '127.26.0.1'});
  const [unused, used] = await until(async () => {
    const {keys} = (await ask('GET keys')).json;
    return keys[1].lastUsed && keys;
  });
  t.deepEqual(
    [Object.keys(unused), Object.keys(used)],
    [['fingerprint'], ['fingerprint', 'label', 'lastUsed']],
  );
  t.regex((await key('list')).stdout, RegExp(`${used.fingerprint} +us… +Harbour Hosting +${used.lastUsed}`));
  t.is((await ask('GET servers?search=keyed')).json.servers[0].key, 'Harbour Hosting');
});
