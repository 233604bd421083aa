import test from 'ava';
import {Games} from '../../../server/model/games.ts';
import {Quake3Master} from '../../../server/quake3/master.ts';
import {ReplyBudget} from '../../../server/quake3/reply-budget.ts';
import {ServerLists} from '../../../server/quake3/server-lists.ts';
import {
  addressesIn,
  ARENA_INFO,
  datagramOf,
  infoString,
  isLastOfList,
  NO_BUDGETS,
} from '../../helpers/quake3.ts';
import {feedOf, quake3Settings} from '../../helpers/quake3-parts.ts';

const PEER = {ip: '203.0.113.5', port: 27_960};

/** A master with no socket and no database. `posted` holds what it handed to the intake. */
async function masterWith(entries = []) {
  const lists = new ServerLists(new Games(quake3Settings));
  await lists.follow(feedOf(entries));
  const [posted, refusals] = [[], []];
  const master = new Quake3Master({
    settings: {...quake3Settings, quake3: NO_BUDGETS},
    lists,
    intake: {sender: (ip) => ({network: ip}), takeStatus: (_sender, {fields}) => posted.push(fields)},
    onOutcome() {},
    onRefusal: (_peer, error) => refusals.push(error),
  });
  const send = (text, peer = PEER) => master.respond(datagramOf(text), peer);
  const challengeOf = (peer) => send('heartbeat DarkPlaces\n', peer)[0].toString('latin1').split(' ')[1];
  const answer = (values, peer) => send(`infoResponse\n${infoString({...ARENA_INFO, ...values})}`, peer);
  return {lists, posted, refusals, send, challengeOf, answer, ask: (text) => send(text).flatMap(addressesIn)};
}

const numbered = (count, more) => Array.from({length: count}, (_, at) => ({Port: 1 + at, ...more?.(at)}));
const portsOf = (addresses) => addresses.map((address) => Number(address.split(':').at(-1))).sort();

const MIXED = [
  {Port: 1},
  {Port: 2, Players: 0},
  {Port: 3, Players: 6, Bots: 2},
  {Port: 4, Players: 0, Bots: 1, Mode: '4'},
  {Port: 5, IP: '2001:db8::5c2f'},
  {Port: 6, Version: '68'},
  {Port: 7, Game: 'nexuiz', Version: '68', Mode: 'dm'},
  {Port: 8, Game: 'et', Version: '84', Players: 0},
  {Port: 1, Room: 'a second match'},
  {Port: 9, SQPStatus: 'offline'},
  {Port: 9, QueryProtocol: 'a2s'},
  {Port: 9, Game: 'another'},
  {Port: undefined, IP: undefined, HideAddress: true},
];

for (const [request, ports] of Object.entries({
  'getservers 71': [1, 4],
  'getservers 71 empty': [1, 2, 4],
  'getservers 71 full\n': [1, 3, 4],
  'getservers 71  empty full demo ipv6\0': [1, 2, 3, 4],
  'getservers Quake3Arena 71 ctf': [4],
  'getservers 71 ctf gametype=0': [1],
  'getservers 71 gametype=undefined': [],
  'getservers 68': [6],
  'getservers Nexuiz 68 gametype=dm': [7],
  'getservers 84': [8],
  'getserversExt Quake3Arena 71': [1, 4, 5],
  'getserversExt Quake3Arena 71 ipv6': [5],
  'getserversExt Quake3Arena 71 ipv4': [1, 4],
})) {
  test(`${JSON.stringify(request)} gives its servers`, async (t) => {
    const {ask, send} = await masterWith(MIXED);
    t.deepEqual(portsOf(ask(request)), ports);
    t.true(isLastOfList(send(request).at(-1)));
  });
}

test('a request for a game that no section names, or one that is malformed, gets nothing', async (t) => {
  const {send} = await masterWith(MIXED);
  const requests = [
    'getservers 70',
    'getservers Other 71',
    'getservers ',
    'getservers Quake3Arena',
    'infoResponse\n',
  ];
  for (const request of [...requests, 'getserversResponse\\EOT', `getservers 71${' '.repeat(3000)}`])
    t.deepEqual(send(request), [], request);
});

test('no address is lost at the end of a datagram', async (t) => {
  for (const count of [0, 195, 196, 197, 392, 1000]) {
    const {send} = await masterWith(
      numbered(count, (at) => at % 3 === 0 && count > 392 && {IP: '2001:db8::1'}),
    );
    const datagrams = send(count > 392 ? 'getserversExt Quake3Arena 71' : 'getservers 71');
    t.is(new Set(datagrams.flatMap(addressesIn)).size, count);
    t.true(datagrams.every(({length}) => length <= 1400));
    t.is(datagrams.findIndex(isLastOfList), datagrams.length - 1);
  }
});

test('a list that is cut keeps the official servers and those with the most people', async (t) => {
  const last = {4998: {Players: 5}, 4999: {IsOfficial: true}};
  const addresses = (await masterWith(numbered(5000, (at) => last[at]))).ask('getservers 71');
  t.is(addresses.length, 4096);
  t.deepEqual(addresses.slice(0, 2), ['127.0.0.1:5000', '127.0.0.1:4999']);
});

test('the old list serves on if the database fails while a new one is read', async (t) => {
  const {lists, ask} = await masterWith(numbered(2));
  const failing = {
    read: (sink) =>
      feedOf([])
        .read(sink)
        .then(() => Promise.reject(new Error('lost'))),
  };
  await t.throwsAsync(lists.follow(failing));
  t.is(ask('getservers 71').length, 2);
  await lists.follow(feedOf(numbered(1)));
  t.is(ask('getservers 71').length, 1);
});

test('only the address and port that were challenged can post', async (t) => {
  const {posted, challengeOf, answer} = await masterWith();
  const challenge = challengeOf(PEER);
  answer({});
  answer({challenge: 'guessed!'});
  answer({challenge}, {...PEER, port: 1});
  answer({challenge}, {...PEER, ip: '203.0.113.6'});
  t.deepEqual(posted, []);
  answer({challenge});
  t.like(posted, [{Name: 'Dockside', Port: PEER.port}]);
});

test('heartbeats cannot be used to flood a server, nor to amplify', async (t) => {
  const {send} = await masterWith();
  t.deepEqual(send('heartbeat x'), []);
  const replies = Array.from({length: 20}, () => send('heartbeat ETFlatline-1\n')).flat();
  t.is(replies.length, 1);
  t.true(replies[0].length <= datagramOf('heartbeat DarkPlaces\n').length);
});

test('a server that names no game, or has no name, is listed all the same', async (t) => {
  const {posted, challengeOf, answer} = await masterWith();
  answer({challenge: challengeOf(PEER), gamename: undefined, protocol: 68, hostname: '^1 '});
  t.like(posted, [{Game: 'arena', Version: '68', Name: '203.0.113.5:27960'}]);
});

test('a proven server is refused for an unknown game, a missing count, or posting too often', async (t) => {
  const {posted, refusals, challengeOf, answer} = await masterWith();
  const challenge = challengeOf(PEER);
  answer({challenge, gamename: 'Other'});
  answer({challenge, sv_maxclients: 0});
  for (let post = 0; post < 1000; post++) answer({challenge});
  await new Promise(setImmediate);
  t.regex(refusals[0].message, /"Other 71"/);
  t.regex(refusals[1].message, /sv_maxclients/);
  t.is(refusals[2].code, 'rate_limited');
  t.true(posted.length > 64 && posted.length < 200);
});

/** Requests a list of 1,000 servers every millisecond for a minute, and gives the bytes a second that are sent. */
function flood(budget, addressAt) {
  const reply = [Buffer.alloc(7100)];
  const sent = Array.from({length: 60_000}, (_, ms) => budget.spend(addressAt(ms), () => reply, ms));
  return (sent.filter(Boolean).length * 7100) / 60;
}

for (const [network, addressAt, neighbour] of [
  ['/24', (ms) => `198.51.100.${ms % 256}`, '198.51.101.1'],
  ['/56', (ms) => `2001:db8:0:1${(ms % 256).toString(16).padStart(2, '0')}::1`, '2001:db8:0:200::1'],
]) {
  test(`by default, a flood in the name of one ${network} is not reflected, and its neighbour can refresh`, (t) => {
    const budget = new ReplyBudget(quake3Settings.quake3);
    const bytesPerSecond = flood(budget, addressAt);
    t.true(bytesPerSecond > 4000 && bytesPerSecond < 5200);
    for (let refresh = 0; refresh < 8; refresh++)
      t.truthy(budget.spend(neighbour, () => [Buffer.alloc(7100)], 60_000));
  });
}

test('by default, a flood in the name of many networks is held to the total', (t) => {
  const bytesPerSecond = flood(new ReplyBudget(quake3Settings.quake3), (ms) => `10.${ms >> 8}.${ms % 256}.1`);
  t.true(bytesPerSecond > 450_000 && bytesPerSecond < 510_000);
});
