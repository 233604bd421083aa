import dns from 'node:dns';
import test from 'ava';
import {routesTo} from '../../../sdk/announcer/routes.ts';
import {Announcer, ServerStatus} from '../../../sdk/index.ts';
import {prepareMaster, startMaster} from '../../helpers/master.ts';
import {start} from '../../helpers/process.ts';
import {freePort} from '../../helpers/scratch.ts';
import {scriptedMaster} from '../../helpers/scripted-master.ts';
import {until} from '../../helpers/wait.ts';

function announce(t, masters, options = {}, facts = {}) {
  const status = new ServerStatus({Port: 7777, Name: 'Dockside', ...facts});
  const warnings = [];
  const announcer = new Announcer(status, {
    masters,
    onWarning: (warning) => warnings.push(warning),
    ...options,
  });
  t.teardown(() => announcer.shutdown());
  return {status, announcer, warnings};
}

const posted = (master, count) => until(() => master.posts.length >= count, `${count} posts`);
const bodiesAt = (master) => master.posts.map(({body}) => body);
const naming = (...masters) => ({heartbeat: {status: 'success', masters: masters.map(({url}) => url)}});
const refusing = (status, code, headers) => (response) =>
  response
    .writeHead(status, headers)
    .end(JSON.stringify({status: 'error', code, message: `Refused: ${code}`}));

test('a real master lists the server under its ID, follows its status, and drops it at shutdown', async (t) => {
  const master = await startMaster(t, {roles: ['api', 'publisher']});
  const {announcer, status, warnings} = announce(t, master.url, {apiKey: 'unknown', updateGapMs: 10});
  announcer.mapLoaded({Map: 'docks'});
  t.like(await master.listed(([server]) => server), {ID: announcer.id, Map: 'docks'});
  status.update({Players: 3});
  await master.listed(([server]) => server.Players === 3);
  t.like(warnings, [{code: 'unknown_api_key', master: master.url}]);
  t.like(announcer.masters, [{url: master.url, learned: false, listed: true}]);

  status.update({Name: '<color=red>Hot'});
  await master.listed(([server]) => server.Name === 'Hot');
  await until(() => warnings.some(({code}) => code === 'text_mended'));
  status.update({MaxPlayers: -1});
  await until(() => warnings.some(({code}) => code === 'invalid_field'));
  await announcer.shutdown();
  await master.listed((servers) => servers.length === 0);
});

test('events go out in order, timed heartbeats follow, and nothing follows the shutdown', async (t) => {
  const master = await scriptedMaster(t);
  const {announcer} = announce(t, master.url, {intervalMs: 30, updateGapMs: 1});
  announcer.mapLoaded({Map: 'docks'});
  await posted(master, 3);
  announcer.mapEnded({PlayersLastRound: 5});
  await until(() => bodiesAt(master).some(({Event}) => Event === 'mapEnd'));
  await announcer.shutdown();
  announcer.mapLoaded();
  const witness = await scriptedMaster(t);
  announce(t, witness.url, {intervalMs: 30});
  await posted(witness, 4);

  t.like(bodiesAt(master), [{Event: 'mapLoad', Map: 'docks'}, {Event: undefined}, {Event: undefined}]);
  t.deepEqual(
    bodiesAt(master).flatMap(({Event}) => Event ?? []),
    ['mapLoad', 'mapEnd', 'shutdown'],
  );
  t.deepEqual(bodiesAt(master).at(-1), {Event: 'shutdown', Port: 7777, Secret: bodiesAt(master)[0].Secret});
});

test('a burst of updates is one post, with the last values', async (t) => {
  const master = await scriptedMaster(t);
  const {status} = announce(t, master.url, {updateGapMs: 50});
  await posted(master, 1);
  for (let Players = 1; Players <= 100; Players++) status.update({Players});
  await posted(master, 2);
  t.deepEqual(
    bodiesAt(master).map(({Players}) => Players),
    [undefined, 100],
  );
});

test('Retry-After holds back even an event, which is then not lost', async (t) => {
  const master = await scriptedMaster(t);
  master.answer = refusing(429, 'rate_limited', {'Retry-After': '1'});
  const {announcer, warnings} = announce(t, master.url, {intervalMs: 20, updateGapMs: 1});
  await until(() => warnings.length > 0);
  master.answer = undefined;
  announcer.mapEnded();
  await posted(master, 2);
  t.true(master.posts[1].atMs - master.posts[0].atMs >= 990);
  t.is(master.posts[1].body.Event, 'mapEnd');
});

test('a failure is a warning, once until it clears, and the event is sent again', async (t) => {
  const master = await scriptedMaster(t);
  const inHtml = (response) => response.writeHead(502).end('<html>Bad gateway</html>');
  master.answer = inHtml;
  const {announcer, warnings} = announce(t, master.url, {intervalMs: 20});
  announcer.mapLoaded();
  await posted(master, 3);
  t.deepEqual(
    warnings.map(({code}) => code),
    ['bad_reply'],
  );
  t.is(master.posts[2].body.Event, 'mapLoad');
  master.answer = undefined;
  await until(() => announcer.masters[0].listed);
  master.answer = inHtml;
  await until(() => warnings.length === 2);
  master.answer = (response) => response.destroy();
  await until(() => warnings[2]?.code === 'unreachable');
});

test('a server whose entry another Secret still owns asks again four times an interval', async (t) => {
  const [refusingOwner, witness] = [await scriptedMaster(t), await scriptedMaster(t)];
  refusingOwner.answer = refusing(409, 'not_owner', {'Retry-After': '45'});
  const {announcer, warnings} = announce(t, [refusingOwner.url, witness.url], {intervalMs: 400});
  await posted(witness, 4);
  t.true(refusingOwner.posts.length > witness.posts.length);
  t.like(warnings, [{code: 'not_owner'}]);
  refusingOwner.answer = undefined;
  await until(() => announcer.masters[0].listed);
});

test('a mended status goes out without waiting for the back-off', async (t) => {
  const master = await scriptedMaster(t);
  master.answer = refusing(400, 'invalid_field', {'Retry-After': '3600'});
  const {status, warnings} = announce(t, master.url, {updateGapMs: 1}, {Custom: {id: 1n}});
  await until(() => warnings[0]?.code === 'invalid_status');
  status.update({Custom: undefined});
  await until(() => warnings[1]?.code === 'invalid_field');
  status.update({Name: 'Mended'});
  await posted(master, 2);
  t.is(master.posts[1].body.Name, 'Mended');
});

test('learned masters get the Secret and the shutdown, never the APIKey, and outlast a reply that lacks them', async (t) => {
  const learned = await scriptedMaster(t);
  const given = await scriptedMaster(t, naming(learned));
  const {announcer} = announce(t, given.url, {apiKey: 'the key', intervalMs: 20});
  await posted(learned, 1);
  given.files = {};
  await posted(given, given.posts.length + 3);
  await posted(learned, learned.posts.length + 3);
  await announcer.shutdown();
  t.is(given.posts[0].body.APIKey, 'the key');
  t.is(learned.posts[0].body.Secret, given.posts[0].body.Secret);
  t.false(bodiesAt(learned).some((body) => 'APIKey' in body));
  t.is(bodiesAt(learned).at(-1).Event, 'shutdown');
});

test('the masters that are learned are bounded, and none with learnMasters off', async (t) => {
  const other = await scriptedMaster(t);
  const many = Array.from({length: 30}, (_, index) => ({url: `${other.url}/${index}`}));
  const given = await scriptedMaster(t, naming(...many));
  const learning = announce(t, given.url).announcer;
  const incurious = announce(t, given.url, {learnMasters: false}).announcer;
  await until(() => learning.masters[0].listed && incurious.masters[0].listed);
  t.deepEqual([learning.masters.length, incurious.masters.length], [9, 1]);
});

test('a redirect is not followed, so the key stays with the master that was given', async (t) => {
  const [given, elsewhere] = [await scriptedMaster(t), await scriptedMaster(t)];
  given.answer = (response) => response.writeHead(307, {Location: `${elsewhere.url}/heartbeat`}).end();
  const {warnings} = announce(t, given.url, {apiKey: 'the key'});
  t.regex((await until(() => warnings[0])).message, /redirects to/);
  t.deepEqual(elsewhere.requests, []);
});

test('a silent master delays no other, and does not hold up the shutdown', async (t) => {
  const [silent, quick] = [await scriptedMaster(t), await scriptedMaster(t)];
  let open = 0;
  silent.answer = (response) => {
    open++;
    response.on('close', () => open--);
  };
  const {announcer} = announce(t, [silent.url, quick.url], {intervalMs: 20, timeoutMs: 600_000});
  await posted(quick, 5);
  await posted(silent, 1);
  t.is(silent.posts.length, 1);
  await announcer.shutdown();
  t.is(bodiesAt(quick).at(-1).Event, 'shutdown');
  await until(() => open === 0, 'no connection to be left that would keep the game alive');
});

test('posts go over each IP family that the game listens on, from its address', async (t) => {
  const familiesOf = (master, address) => routesTo(master, address).map(({family}) => family);
  t.deepEqual(familiesOf('http://localhost'), [4, 6]);
  t.deepEqual(familiesOf('http://localhost', '0.0.0.0'), [4]);
  t.deepEqual(familiesOf('http://localhost', '::1'), [6]);
  t.deepEqual(familiesOf('http://[::1]'), [6]);

  const master = await scriptedMaster(t);
  announce(t, master.url, {address: '127.0.0.9'});
  await posted(master, 1);
  t.is(master.posts[0].from, '127.0.0.9');
});

test.serial('a master with both families lists one entry with both addresses', async (t) => {
  // Not every machine gives localhost an IPv6 address.
  const {lookup} = dns;
  dns.lookup = (_name, options, callback) =>
    lookup(options.family === 6 ? '::1' : '127.0.0.1', options, callback);
  t.teardown(() => void (dns.lookup = lookup));
  const port = await freePort();
  const master = await prepareMaster(t, {server: {port}});
  const env = {MUSTER_SERVER_PORT: `[::]:${port}`};
  await Promise.all([master.start('api', {env}), master.start('publisher')]);

  const {announcer} = announce(t, `http://localhost:${port}`);
  const servers = await master.listed((listed) => listed[0].Addresses && listed);
  t.like(servers, [{ID: announcer.id, Addresses: [{IP: '127.0.0.1'}, {IP: '::1'}]}]);
  await announcer.shutdown();
  await master.listed((listed) => listed.length === 0);
});

test('a master that only one family reaches is no cause for a warning', async (t) => {
  const master = await scriptedMaster(t);
  const {warnings} = announce(t, `http://localhost:${master.port}`, {intervalMs: 20});
  await posted(master, 4);
  t.deepEqual(warnings, []);
});

test('a game that ends is not kept alive, and a handler that throws does not end it', async (t) => {
  const master = await scriptedMaster(t);
  master.answer = refusing(403, 'banned');
  const game = `import {Announcer, ServerStatus} from 'muster-masterserver/sdk';
    new Announcer(new ServerStatus({Port: 1, Name: 'x'}), {masters: '${master.url}', onWarning() { throw 1; }});`;
  const {code, stderr} = await start(t, process.execPath, ['--input-type=module', '-e', game]).ended;
  t.is(code, 0);
  t.regex(stderr, /Refused: banned/);
});

test('a bad option is refused at once, by name', async (t) => {
  const {url} = await scriptedMaster(t);
  for (const [options, message] of [
    [{masters: []}, /at least one/],
    [{secret: 'short'}, /secret must hold at least 16/],
    [{intervalMs: NaN}, /intervalMs/],
    [{address: 'localhost'}, /address must be an IP address/],
    [{address: '::1'}, /IP family/],
  ]) {
    t.throws(() => announce(t, url, options), {message});
  }
});
