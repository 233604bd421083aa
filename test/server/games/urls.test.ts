import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {examine} from '../../../cli/operator/doctor/examine.ts';
import {Announcer, ListClient, ServerStatus} from '../../../sdk/index.ts';
import {request} from '../../helpers/http.ts';
import {prepareMaster, startMaster} from '../../helpers/master.ts';
import {freePort, scratchDirectory} from '../../helpers/scratch.ts';
import {until} from '../../helpers/wait.ts';

const ROLES = ['api', 'publisher'];
const PAGE = 'https://play.example.com';
const KEY = 'a key that is long enough to be whitelisted';
const namesOf = (servers) => servers.map(({Name}) => Name).sort();
const post = (url, body, headers) => request(url, {body: JSON.stringify(body), headers});
const outcomeOf = ({status, json}) =>
  status === 200 ? 'success' : `${status} ${json.code}: ${json.message}`;
const listAt = async (url) => (await request(`${url}/list.json`)).json;
const listed = (url, names) =>
  until(async () => namesOf((await listAt(url)).Servers).join() === names.join(), `${url} to list ${names}`);

async function stop(master) {
  for (const {child, ended} of Object.values(master.programs)) {
    child.kill();
    await ended;
  }
}

function homeWithKey() {
  const home = scratchDirectory();
  writeFileSync(join(home, 'whitelist.json'), JSON.stringify([KEY]));
  return home;
}

for (const nginx of [true, false]) {
  const front = nginx ? 'nginx' : 'the API alone';

  test(`a game's URL is a master of its own, through ${front}`, async (t) => {
    const master = await startMaster(t, {
      roles: ROLES,
      nginx,
      'game harbor': {names: 'Harbor Siege', joinUrl: 'steam://connect/{address}'},
      'game kart': {},
    });
    const url = `${master.url}/games/harbor`;
    await master.post({Port: 1, Name: 'root', Game: 'HARBOR SIEGE', Details: {mods: 2}});
    await post(`${url}/heartbeats`, [{Port: 2, Name: 'below'}]);
    await master.post({Port: 3, Name: 'kart', Game: 'kart'});
    await master.post({Port: 4, Name: 'other'});
    await listed(master.url, ['below', 'kart', 'other', 'root']);
    await listed(url, ['below', 'root']);
    const {Servers} = (await request(`${url}/list`)).json;
    t.is(Servers.find(({Name}) => Name === 'below').Game, 'Harbor Siege');
    const {ID} = Servers.find(({Name}) => Name === 'root');
    t.deepEqual((await request(`${url}/servers/${ID}.json`)).json, {mods: 2});
    t.like((await master.get('/games.json')).json.Games, [
      {Name: 'harbor', Title: 'Harbor Siege'},
      {Name: 'kart', Names: ['kart']},
    ]);
    t.like((await request(`${url}/site.json`)).json, {
      Game: 'Harbor Siege',
      JoinUrl: 'steam://connect/{address}',
    });

    const page = await fetch(`${url}?q=a`);
    t.is(page.url, `${url}/?q=a`);
    t.regex(await page.text(), /<html/);
    t.truthy(page.headers.get('Content-Security-Policy'));
    for (const name of [
      'app.js',
      'embed.js',
      'history.json',
      'changes/300.json',
      'health',
      `status/${ID}.json`,
    ])
      t.is((await request(`${url}/${name}`)).status, 200, name);
    for (const path of [
      'harbor/games.json',
      'harbor/masters',
      'none/list.json',
      'none/',
      'none/join/ABCD2345',
    ])
      t.is((await master.get(`/games/${path}`)).json.code, 'not_found', path);
    t.is((await request(`${url}/heartbeat`)).headers.allow, 'POST');

    const {joinCode} = (await post(`${url}/heartbeat`, {Port: 5, Name: 'party', Unlisted: true})).json;
    t.is((await request(`${url}/join/${joinCode}`)).json.Name, 'party');
    t.is((await master.get(`/games/kart/join/${joinCode}`)).status, 404);

    if (!nginx) return;
    await stop(master);
    t.deepEqual(namesOf((await listAt(url)).Servers), ['below', 'root']);
  });

  test(`each refusal names its rule, and only a game's own pages may post, through ${front}`, async (t) => {
    const master = await startMaster(t, {
      roles: ['api'],
      nginx,
      home: homeWithKey(),
      server: {otherGames: false},
      'game harbor': {protocols: 'a2s,none', maxServers: 1},
      'game ranked': {keyRequired: true},
      'game web': {origins: PAGE},
    });
    const send = (path, fields, headers) =>
      post(`${master.url}${path}/heartbeat`, {Port: 1, Name: 'a', ...fields}, headers);
    const fromPage = {Origin: PAGE};
    for (const [expected, ...sent] of [
      [/^403 game_not_allowed.*otherGames.*"chess"/, '', {Game: 'chess'}],
      [/^403 game_not_allowed.*otherGames.*no Game/, '', {}],
      [/^403 game_not_allowed.*\[GAME harbor\] names/, '/games/harbor', {Game: 'web'}],
      [/^403 protocol_not_allowed.*\[GAME harbor\] protocols, and not ping/, '/games/harbor', {}],
      [/^success/, '/games/harbor', {QueryProtocol: 'none'}],
      [/^409 list_full.*\[GAME harbor\] maxServers is 1/, '/games/harbor', {Port: 2, QueryProtocol: 'none'}],
      [/^403 key_required.*\[GAME ranked\] has keyRequired/, '/games/ranked', {Port: 3, APIKey: 'wrong'}],
      [/^success/, '/games/ranked', {Port: 3, APIKey: KEY}],
      [/^success/, '', {Port: 4, Game: 'web'}, fromPage],
      [/^success/, '', {Port: 4, Event: 'shutdown'}, fromPage],
      [/^400 origin_not_allowed.*origins/, '/games/web', {Port: 4}, {Origin: 'https://other.example'}],
      [/^400 origin_not_allowed/, '', {Port: 4, Game: 'ranked', APIKey: KEY}, fromPage],
      // The server on port 1 is another game's.
      [/^400 origin_not_allowed/, '/games/web', {}, fromPage],
      [/^400 origin_not_allowed/, '/games/web', {Event: 'shutdown'}, fromPage],
    ])
      t.regex(outcomeOf(await send(...sent)), expected, JSON.stringify(sent));

    const preflight = (path) => master.get(path, {method: 'OPTIONS', headers: fromPage});
    t.like(await preflight('/games/web/heartbeats'), {
      status: 204,
      headers: {'access-control-allow-origin': PAGE, 'access-control-allow-headers': 'Content-Type'},
    });
    t.is((await preflight('/games/harbor/heartbeat')).status, 405);
    t.is((await send('/games/web', {Port: 0}, fromPage)).headers['access-control-allow-origin'], PAGE);
  });
}

test('changed sections take effect for the servers that are already listed', async (t) => {
  const home = homeWithKey();
  const before = await startMaster(t, {home, roles: ROLES, 'game old': {names: 'kart'}, 'game ranked': {}});
  const servers = [['kart'], ['chess'], ['ranked'], ['ranked', KEY]];
  for (const [index, [Game, APIKey]] of servers.entries())
    await before.post({Port: index + 1, Name: `${Game}${index}`, Game, APIKey, Event: 'mapLoad'});
  await listed(`${before.url}/games/old`, ['kart0']);
  await stop(before);

  const after = await startMaster(t, {
    home,
    roles: ROLES,
    server: {otherGames: false},
    'game kart': {maxServers: 1},
    'game ranked': {keyRequired: true},
  });
  await listed(after.url, ['kart0', 'ranked3']);
  await listed(`${after.url}/games/kart`, ['kart0']);
  t.is((await after.get('/games/old/list.json')).status, 404);
  t.is((await after.post({Port: 9, Name: 'late', Game: 'kart'})).json.code, 'list_full');

  writeFileSync(join(home, 'whitelist.json'), '[]');
  await listed(`${after.url}/games/ranked`, []);
});

test('the announcer and the list client stay within the game, on a second tier too', async (t) => {
  const ports = [await freePort(), await freePort()];
  const urls = ports.map((port) => `http://127.0.0.1:${port}`);
  const gameUrls = urls.map((url) => `${url}/games/harbor`);
  const settingsOf = (index, masters, server) => ({
    server: {port: ports[index], publicUrl: urls[index], serverTimeoutSeconds: 8, ...server},
    masters: {key: 'the key that the masters share', ...masters},
    'game harbor': {keyRequired: true},
  });
  const primary = await startMaster(t, {
    roles: ROLES,
    home: homeWithKey(),
    ...settingsOf(0),
    'game kart': {},
  });
  const second = await prepareMaster(t, settingsOf(1, {primary: urls[0]}, {otherGames: false}));
  await Promise.all(ROLES.map((role) => second.start(role)));
  await until(async () => (await listAt(gameUrls[0])).Masters.length === 2, 'the second tier');
  t.deepEqual((await listAt(gameUrls[0])).Masters, gameUrls);

  const announcer = new Announcer(new ServerStatus({Port: 1, Name: 'harbor'}), {
    masters: gameUrls[0],
    apiKey: KEY,
    onWarning() {},
  });
  t.teardown(() => announcer.shutdown());
  await primary.post({Port: 2, Name: 'kart', Game: 'kart', Event: 'mapLoad'});
  await listed(urls[1], ['harbor', 'kart']);
  t.deepEqual(
    announcer.masters.map(({url}) => url),
    gameUrls,
  );
  t.is(
    outcomeOf(await post(`${gameUrls[1]}/heartbeat`, {Port: 3, Name: 'keyless'})).slice(0, 16),
    '403 key_required',
  );
  const findings = await examine({config: second.config, env: {}});
  t.regex(findings.find(({check}) => check === 'games').message, /no section for the primary's kart,/);
  t.true(
    findings.some(({status, message}) => status === 'ok' && message.startsWith(`${gameUrls[1]}/list.json`)),
  );

  await listed(gameUrls[0], ['harbor']);
  const asked = [];
  const client = new ListClient({
    masters: gameUrls[0],
    fetch: (url, options) => (asked.push(url), fetch(url, options)),
  });
  t.deepEqual(namesOf((await client.refresh()).servers), ['harbor']);
  await post(`${gameUrls[0]}/heartbeat`, {Port: 4, Name: 'new', APIKey: KEY, Event: 'mapLoad'});
  await until(async () => (await client.refresh()).servers.length === 2, 'the change');
  t.deepEqual(
    asked.filter((url) => url.endsWith('/list.json')),
    [`${gameUrls[0]}/list.json`],
  );

  await listed(gameUrls[1], ['harbor', 'new']);
  await stop(primary);
  // The second tier gets no key, and trusts the primary's word that this server has one.
  t.is(outcomeOf(await post(`${gameUrls[1]}/heartbeat`, {Port: 4, Name: 'renamed'})), 'success');
  await until(async () => namesOf((await client.refresh()).servers).includes('renamed'), 'the failover');
  t.true(asked.every((url) => url.includes('/games/harbor/')));
});
