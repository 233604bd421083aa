import {hash} from 'node:crypto';
import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {serverId} from '../../../protocol/server-id.ts';
import {signAnnouncement, verifyAnnouncement} from '../../../server/tier/announcement.ts';
import {addModerator, adminClient} from '../../helpers/admin.ts';
import {prepareMaster} from '../../helpers/master.ts';
import {freePort} from '../../helpers/scratch.ts';
import {entry, listFile, namesIn, scriptedMaster} from '../../helpers/scripted-master.ts';
import {until} from '../../helpers/wait.ts';

const KEY = 'the key that the masters share';

/** A second-tier master of a scripted primary. No checker runs, so no listed address is ever sent anything. */
async function startSecondTier(t, {bans = [], ...server} = {}) {
  const port = await freePort();
  const primary = await scriptedMaster(t, {masters: {status: 'success', masters: []}});
  const second = await prepareMaster(t, {
    server: {port, publicUrl: `http://127.0.0.1:${port}`, serverTimeoutSeconds: 4, ...server},
    masters: {primary: primary.url, key: KEY},
  });
  writeFileSync(join(second.home, 'bans.json'), JSON.stringify(bans));
  await Promise.all([second.start('api'), second.start('publisher')]);

  let round = 0;
  /** Gives the second tier's entries once it has taken in all of `servers`. */
  async function copy(servers, Epoch = 'first') {
    // A round has ended only when the next one's marker shows.
    for (const Name of [`marker${++round}`, `marker${++round}`]) {
      const marker = entry('marker', {Name, IP: '9.9.9.9', IsOfficial: true});
      primary.files['list.json'] = listFile([...servers, marker], {Epoch, Revision: round});
      await second.listed((listed) => listed.some((server) => server.Name === Name));
    }
    return (await second.list()).Servers.filter(({Name}) => !Name.startsWith('marker'));
  }
  return {primary, second, copy};
}

test("copies meet a heartbeat's rules for addresses, bans, text and size", async (t) => {
  const {primary, copy} = await startSecondTier(t, {allowPrivateIPs: false, bans: [{target: '8.1.0.0/16'}]});
  let host = 0;
  const at = (name, fields) => entry(name, {IP: `8.0.0.${++host}`, ...fields});
  const heavy = at('heavy', {Description: '東'.repeat(2000), DetailsRevision: 1});
  primary.files[`servers/${heavy.ID}.json`] = {mods: 'x'.repeat(12_000)};
  const addresses = ['8.0.1.1', '10.0.0.2'].map((IP) => ({IP, Port: 1, SQPPort: 1, SQPStatus: 'online'}));
  const servers = await copy([
    at('good'),
    at('twofold', {...addresses[0], Addresses: addresses}),
    heavy,
    at('private', {IP: '192.168.1.5'}),
    at('loopback', {IP: '127.0.0.1'}),
    at('mapped', {IP: '::ffff:10.0.0.1'}),
    at('octal', {IP: '010.0.0.1'}),
    at('banned', {IP: '8.1.2.3'}),
    at('markup', {Map: '<color=red>docks', Mode: '<scale=50>race'}),
    at('bbcode', {Description: '[B]open'}),
    at('custom', {Custom: {text: 'x'.repeat(2000)}}),
  ]);
  t.deepEqual(namesIn({servers}), ['bbcode', 'good', 'markup', 'twofold']);
  t.like(
    servers.find(({Name}) => Name === 'markup'),
    {Map: 'docks', Mode: 'race'},
  );
  t.is(servers.find(({Name}) => Name === 'bbcode').Description, '[\u200BB]open');
  t.false(servers.some(({Addresses}) => Addresses));
});

test("a ban by a second tier's own moderator takes a copy off, until it is lifted", async (t) => {
  const {second, copy} = await startSecondTier(t);
  const ask = adminClient(second.url, await addModerator(t, second, 'Ada'));
  const servers = [entry('kind', {Port: 1}), entry('knave', {Port: 2})];
  t.deepEqual(namesIn({servers: await copy(servers)}), ['kind', 'knave']);
  const {id} = (await ask('POST bans', {target: 'name:*knave*'})).json;
  t.deepEqual(namesIn({servers: await copy(servers)}), ['kind']);
  await ask(`DELETE bans/${id}`);
  await second.listed((listed) => namesIn({servers: listed}).includes('knave'));
});

test('copies meet the caps, and take a place that comes free', async (t) => {
  const {second, copy} = await startSecondTier(t, {
    maxServersPerIP: 2,
    maxServers: 3,
    serverTimeoutSeconds: 2,
  });
  const crowd = [1, 2, 3].map((Port) => entry(`crowd${Port}`, {Port}));
  const others = [2, 3].map((host) => entry(`other${host}`, {IP: `127.0.0.${host}`}));
  t.deepEqual(namesIn({servers: await copy([...crowd, ...others])}), ['crowd1', 'crowd2', 'other2']);
  await copy([crowd[1], crowd[2]]);
  await second.listed((servers) => namesIn({servers}).join() === 'crowd2,crowd3,marker4');
});

test("a direct post wins and keeps the primary's mark, and a stale copy does not undo its shutdown", async (t) => {
  const {second, copy} = await startSecondTier(t, {serverTimeoutSeconds: 15});
  const copied = entry('copied', {ID: serverId('127.0.0.1:7777'), IsOfficial: true});
  t.like(await copy([copied]), [{Name: 'copied', IsOfficial: true}]);
  await second.post({Event: 'mapLoad', Port: 7777, Name: 'direct'});
  t.like(await copy([{...copied, Players: 5}]), [{Name: 'direct', IsOfficial: true, Players: undefined}]);
  t.like(await copy([]), [{Name: 'direct', IsOfficial: false}]);
  await second.post({Event: 'shutdown', Port: 7777});
  t.deepEqual(await copy([{...copied, Players: 6}]), []);
});

test('Details that the primary could not give at first are copied later, and follow its changes', async (t) => {
  const {primary, second, copy} = await startSecondTier(t);
  const file = `servers/${entry('modded').ID}.json`;
  const revisionOf = (mods) => 1 + parseInt(hash('sha256', JSON.stringify({mods})).slice(0, 12), 16);
  for (const mods of [1, 2]) {
    t.like(await copy([entry('modded', {DetailsRevision: revisionOf(mods)})]), [{Name: 'modded'}]);
    primary.files[file] = {mods};
    await until(async () => (await second.get(`/${file}`)).json.mods === mods);
    delete primary.files[file];
  }
  await copy([entry('modded', {DetailsRevision: revisionOf(2), Players: 1})]);
  t.deepEqual((await second.get(`/${file}`)).json, {mods: 2});
});

test('an announcement proves the key without holding it, and cannot be altered or kept', (t) => {
  const url = 'http://127.0.0.1:1';
  const signed = signAnnouncement(KEY, url, false, Date.now());
  t.like(verifyAnnouncement(KEY, signed), {Url: url, Leaving: false});
  t.false(JSON.stringify(signed).includes(KEY));
  t.throws(() => verifyAnnouncement('another key', signed), {code: 'wrong_master_key'});
  for (const change of [{Url: 'http://127.0.0.1:2'}, {Leaving: true}, {Time: signed.Time + 1}])
    t.throws(() => verifyAnnouncement(KEY, {...signed, ...change}), {code: 'wrong_master_key'});
  const old = signAnnouncement(KEY, url, false, Date.now() - 120_000);
  for (const body of [old, null, {...signed, Proof: 'short'}])
    t.throws(() => verifyAnnouncement(KEY, body), {code: 'invalid_field'});
});

test('an entry with a protocol and a field from a later release is copied, without that field', async (t) => {
  const {copy} = await startSecondTier(t);
  const servers = await copy([entry('future', {QueryProtocol: 'a-much-later-protocol', Weather: 'rain'})]);
  t.like(servers, [{Name: 'future', QueryProtocol: 'a-much-later-protocol', Weather: undefined}]);
});

test('only the addresses that the primary calls official are official, and no other joins their entry', async (t) => {
  const {copy} = await startSecondTier(t);
  const at = (IP, more) => ({IP, Port: 7777, SQPPort: 7980, SQPStatus: 'online', ...more});
  const Addresses = [at('127.0.0.2'), at('::1', {IsOfficial: true}), at('127.0.0.3')];
  const [copied] = await copy([entry('official', {IP: '127.0.0.2', IsOfficial: true, Addresses})]);
  t.like(copied, {IP: '127.0.0.2', IsOfficial: true});
  t.deepEqual(
    copied.Addresses.map(({IP}) => IP),
    ['127.0.0.2', '::1'],
  );
});

test('copies outlast a primary that returns with an empty store, and then follow it again', async (t) => {
  const {copy} = await startSecondTier(t);
  const [kept, returning] = ['kept', 'returning'].map((name, index) => entry(name, {Port: index + 1}));
  await copy([kept, returning]);
  t.deepEqual(namesIn({servers: await copy([], 'empty')}), ['kept', 'returning']);
  await copy([returning], 'empty');
  t.deepEqual(namesIn({servers: await copy([], 'empty')}), ['kept']);
});

test('a full Custom and full Details are listed once mended, whether posted or copied', async (t) => {
  const {second, copy} = await startSecondTier(t);
  const paths = (count, slash = '\\') => ({a: `${slash}t`.repeat(count)});
  const mended = (count) => paths(count, '\\\u200B');
  t.like(await copy([entry('older', {Custom: paths(338)})]), [{Custom: mended(338)}]);

  const heartbeat = {Port: 1, Name: 'Posted', Custom: paths(338), Details: paths(5000)};
  const reply = await fetch(`${second.url}/heartbeat?mend=1`, {
    method: 'POST',
    body: JSON.stringify(heartbeat),
  });
  t.like(await reply.json(), {status: 'success'});
  const posted = await second.listed((servers) => servers.find(({Name}) => Name === 'Posted'));
  t.deepEqual((await second.get(`/servers/${posted.ID}.json`)).json, mended(5000));
});

test('details that grew on a primary of 0.1.0, or need mending, are copied under their own revision', async (t) => {
  const {primary, second, copy} = await startSecondTier(t);
  const details = {numbers: Array(3200).fill(9e20), text: '<scale=50>big'};
  const DetailsRevision = 1 + parseInt(hash('sha256', JSON.stringify(details)).slice(0, 12), 16);
  const grown = entry('grown', {DetailsRevision});
  primary.files[`servers/${grown.ID}.json`] = details;
  t.like(await copy([grown]), [{Name: 'grown', DetailsRevision}]);
  t.deepEqual((await second.get(`/servers/${grown.ID}.json`)).json, {...details, text: 'big'});
});
