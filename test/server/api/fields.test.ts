import test from 'ava';
import {request} from '../../helpers/http.ts';
import {startMariaDB} from '../../helpers/mariadb.ts';
import {startMaster} from '../../helpers/master.ts';
import {shared} from '../../helpers/shared.ts';

const sharedMaster = shared(test, async (t) => {
  const url = await (await startMariaDB(t)).newDatabase();
  return startMaster(t, {roles: ['api', 'publisher'], nginx: true, database: {url}});
});
const valid = {Port: 7777, Name: 'Dockside'};
const nested = (depth) => (depth === 0 ? 1 : {a: nested(depth - 1)});
let lastPort = 1000;

/** Posts a server of its own, and gives the reply and its entry. */
async function list(t, fields, write = JSON.stringify) {
  const master = await sharedMaster();
  const Port = ++lastPort;
  const reply = await master.post(write({...valid, Port, ...fields}));
  t.is(reply.status, 200, String(reply.bytes));
  return {
    reply: reply.json,
    entry: await master.listed((servers) => servers.find((entry) => entry.Port === Port)),
  };
}

// prettier-ignore
const REFUSED = {
  'no Port': [{Port: undefined}, /^Port is required/],
  'Port 0': [{Port: 0}, /^Port is required/],
  'Port 65536': [{Port: 65_536}, /^Port must be a whole number from 1 to 65535/],
  'a fractional Port': [{Port: 7777.5}, /^Port must/],
  'a Port in hexadecimal': [{Port: '0x10'}, /^Port must/],
  'no Name': [{Name: undefined}, /^Name is required/],
  'an invisible Name': [{Name: ' \u200B\u3164\u2800 '}, /^Name .*something visible/],
  'a Name of 129 characters': [{Name: '🔥'.repeat(129)}, /^Name may hold at most 128/],
  'a number as Name': [{Name: 7}, /^Name must be a string/],
  'an unknown Event': [{Event: 'start'}, /^Event must be one of mapLoad, mapEnd, shutdown/],
  'an unknown QueryProtocol': [{QueryProtocol: 'quake'}, /^QueryProtocol must be one of/],
  'a negative SQPPort': [{SQPPort: -1}, /^SQPPort must/],
  'QueryWebSocketPort 70000': [{QueryWebSocketPort: 70_000}, /^QueryWebSocketPort must/],
  ...Object.fromEntries(['Game', 'Version', 'Map', 'Mode', 'Region'].map((name) =>
    [`a long ${name}`, [{[name]: 'x'.repeat(65)}, new RegExp(`^${name} may hold at most 64`)]])),
  ...Object.fromEntries(['Players', 'MaxPlayers', 'Bots', 'PlayersLastRound'].map((name) =>
    [`too many ${name}`, [{[name]: 65_536}, new RegExp(`^${name} must be a whole number from 0`)]])),
  'a word as HasPassword': [{HasPassword: 'maybe'}, /^HasPassword must be true or false/],
  'a long Description': [{Description: 'x'.repeat(2049)}, /^Description may hold at most 2048/],
  'a raw line break': [{Description: 'a\nb'}, /^Description .*U\+000A.*\[LF\]/],
  'crossed BB-Code': [{Description: '[B][S]x[/B][/S]'}, /^Description is not valid BB-Code/],
  '33 Tags': [{Tags: Array(33).fill('x')}, /^Tags may hold at most 32/],
  'a long tag': [{Tags: ['x', 'x'.repeat(33)]}, /^Tags\[1\] may hold at most 32/],
  'a large Custom': [{Custom: {a: 'x'.repeat(1024)}}, /^Custom takes 1032 bytes.*Details/],
  'a deep Custom': [{Custom: nested(5)}, /^Custom at "a.a.a.a" is nested more than 4/],
  'deep Details': [{Details: nested(5)}, /^Details .*nested more than 4/],
  'an array as Details': [{Details: [1]}, /^Details must be an object/],
  'a short Secret': [{Secret: 'x'.repeat(15)}, /^Secret must hold at least 16/],
  'a long Secret': [{Secret: 'x'.repeat(129)}, /^Secret may hold at most 128/],
  'a number as APIKey': [{APIKey: 5}, /^APIKey must be a string/],
  'two spellings of a field': [{name: 'x'}, /^Name is given twice, as "Name" and as "name"/],
  'a control character': [{Map: 'a\u001B[2J'}, /^Map holds the control character U\+001B/],
  'a bidirectional override': [{Tags: ['\u202Eabc']}, /^Tags\[0\] holds the bidirectional override/],
  'a lone surrogate': [{Name: 'a\uD83D'}, /^Name holds the lone surrogate/],
  'markup inside Custom': [{Custom: {list: ['<size=900>']}}, /^Custom at "list.0" holds the TextMeshPro tag <size>/],
  'markup in a key of Details': [{Details: {'<b>': 1}}, /^Details has a key that holds/],
  'an infinite number': ['{"Port":1,"Name":"x","Custom":{"a":1e999}}', /^Custom at "a" is not a finite number/],
  'an ID that would lose digits': ['{"Port":1,"Name":"x","Custom":{"a":76561198000000001}}', /send it as a string/],
  'an unknown field': [{MaxPlayer: 8}, /"MaxPlayer".*nearest known one is MaxPlayers/, 'unknown_field'],
  'a second JSON value': [`${JSON.stringify(valid)} {}`, /second value/, 'invalid_json'],
  'an array as the body': ['[]', /one JSON object/, 'invalid_json'],
  'an empty body': ['', /empty/, 'invalid_json'],
  'invalid UTF-8': [Buffer.from('{"Port":1,"Name":"\xFF"}', 'latin1'), /not valid UTF-8/, 'invalid_json'],
};

for (const [what, [body, message, code = 'invalid_field']] of Object.entries(REFUSED)) {
  test(`refuses ${what}`, async (t) => {
    const {status, json} = await (
      await sharedMaster()
    ).post(body.constructor === Object ? {...valid, ...body} : body);
    t.like({status, json}, {status: 400, json: {status: 'error', code}});
    t.regex(json.message, message);
  });
}

test('refuses every TextMeshPro tag, in any case and form', async (t) => {
  const master = await sharedMaster();
  const tags =
    `#f00 #FF0000 #ff000080 a align allcaps alpha b br color cspace font font-weight gradient i indent
    line-height line-indent link lowercase margin margin-left margin-right mark material mspace nobr noparse page pos
    quad rotate s size smallcaps space sprite strikethrough style sub sup u uppercase voffset width`.split(
      /\s+/,
    );
  for (const tag of tags) {
    for (const form of [`<${tag}>`, `</${tag.toUpperCase()}>`, `<${tag}="1">`]) {
      t.regex(
        (await master.post({...valid, Name: `x ${form}`})).json.message,
        /^Name holds the TextMeshPro/,
        form,
      );
    }
  }
});

test('with ?mend=1, text as hosts type it is listed, and the reply says what was mended', async (t) => {
  const master = await sharedMaster();
  const typed = {Port: 999, Name: '<color=green>Green</color> Vale', Description: 'one\ntwo', Mode: 'race'};
  const post = async (query) =>
    (await request(`${master.url}/heartbeat${query}`, {body: JSON.stringify(typed)})).json;
  t.regex((await post('?mend=0')).message, /^Name holds .* Description holds .*\?mend=1/);
  t.is((await post('?mend=please')).message, '?mend must be true or false.');
  const {warnings} = await post('?mend=1');
  const batch = await request(`${master.url}/heartbeats?mend=1`, {body: JSON.stringify([typed])});
  t.deepEqual(batch.json.results[0].warnings, warnings);
  t.like(warnings, [{code: 'text_mended'}]);
  t.regex(warnings[0].message, /of Name, Description was/);
  const entry = await master.listed((servers) => servers.find(({Port}) => Port === 999));
  t.like(entry, {Name: 'Green Vale', Description: 'one[LF]two', Mode: 'race'});
});

test('refuses a request from a web page', async (t) => {
  const {status, json} = await (await sharedMaster()).post(valid, {headers: {Origin: 'http://127.0.0.1'}});
  t.deepEqual([status, json.code], [400, 'origin_not_allowed']);
});

test('takes 16 KiB and refuses more, whether nginx or the API notices', async (t) => {
  const master = await sharedMaster();
  const statusAt = async (bytes) => {
    const {status, json} = await master.post(JSON.stringify(valid).padEnd(bytes));
    return [status, json.code];
  };
  t.deepEqual(await statusAt(16_384), [200, undefined]);
  t.deepEqual(await statusAt(16_385), [413, 'too_large']);
  t.deepEqual(await statusAt(30_000), [413, 'too_large']);
});

test('publishes every field, at its bound, exactly as sent', async (t) => {
  const fields = {
    Name: '🔥'.repeat(128),
    SQPPort: 65_535,
    QueryProtocol: 'dqp',
    QueryWebSocketPort: 1,
    Game: 'Cats & Dogs <EU> <3',
    Version: "1'; DROP TABLE x; -- \\",
    Map: '👨‍👩‍👧 الخليج',
    Mode: 'x'.repeat(64),
    Region: '?',
    Players: 0,
    MaxPlayers: 65_535,
    Bots: 3,
    PlayersLastRound: 4,
    HasPassword: false,
    Description: '[EU] [b]Rules[/b][LF][LIST][*]one[/LIST]'.padEnd(2048, 'é'),
    Tags: Array(32).fill('t'.repeat(32)),
    Custom: {...nested(4), ['__proto__']: null, list: [1.5, true, null]},
  };
  const {reply, entry} = await list(t, fields);
  t.deepEqual(reply, {status: 'success'});
  for (const [name, value] of Object.entries(fields))
    t.is(JSON.stringify(entry[name]), JSON.stringify(value), name);
});

test('leaves out absent fields, and derives those that are not the sender’s to give', async (t) => {
  const claims = {IP: '127.9.9.9', ID: 'mine', LastSeen: 1, IsOfficial: true, Host: {}};
  const absent = {Game: '', Map: null, SQPPort: 0, Tags: {}, Custom: [], Details: {}, Event: ''};
  const {entry} = await list(t, {...claims, ...absent, Name: '  padded '});
  const {ID, Port, LastSeen} = entry;
  t.regex(ID, /^[\w-]{16}$/);
  t.true(Math.abs(Date.parse(LastSeen) - Date.now()) < 60_000);
  const derived = {
    IP: '127.0.0.1',
    SQPPort: 7980,
    QueryProtocol: 'ping',
    IsOfficial: false,
    SQPStatus: 'pending',
  };
  t.deepEqual(entry, {ID, Port, LastSeen, Name: 'padded', ...derived});
});

test('reads a body as Unreal and Windows write it', async (t) => {
  const write = ({Port}) =>
    `\uFEFF{\r\n "port": ${Port}.0,\r\n\r\n "NAME": "x", "queryProtocol": "A2S", "maxplayers": "8", "event": "MAPLOAD" }\r\n`;
  const {entry} = await list(t, {}, write);
  t.like(entry, {Name: 'x', QueryProtocol: 'a2s', SQPPort: entry.Port, MaxPlayers: 8});
});

test('takes any Content-Type', async (t) => {
  for (const type of [
    'text/plain',
    'application/x-www-form-urlencoded',
    'application/json; charset=latin1',
  ]) {
    t.is((await (await sharedMaster()).post(valid, {headers: {'Content-Type': type}})).status, 200);
  }
});

test('warns of more players than slots, and of a key that does not count', async (t) => {
  const {reply, entry} = await list(t, {Players: 9, MaxPlayers: 8, APIKey: 'guess'});
  t.deepEqual(
    reply.warnings.map(({code}) => code),
    ['players_over_max', 'unknown_api_key'],
  );
  t.like(entry, {Players: 8, IsOfficial: false});
  t.is((await list(t, {Players: 9, MaxPlayers: 0})).entry.Players, 9);
});

test('publishes Details in a file of their own, which goes with the server', async (t) => {
  const master = await sharedMaster();
  const Details = {mods: Array(600).fill('Überlänge')};
  const {entry} = await list(t, {Details});
  const file = () => master.get(`/servers/${entry.ID}.json`);
  t.is(entry.Details, undefined);
  t.deepEqual((await file()).json, Details);

  await master.post({...valid, Port: entry.Port, Details: {mods: 1}});
  await master.listed((all) =>
    all.some(({ID, DetailsRevision}) => ID === entry.ID && DetailsRevision !== entry.DetailsRevision),
  );
  t.deepEqual((await file()).json, {mods: 1});

  await master.post({Event: 'shutdown', Port: entry.Port});
  await master.listed((all) => all.every(({ID}) => ID !== entry.ID));
  t.is((await file()).status, 404);
});
