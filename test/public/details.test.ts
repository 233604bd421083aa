import {once} from 'node:events';
import test from 'ava';
import {WebSocketServer} from 'ws';
import {startLiveGame} from '../helpers/live-game.ts';
import {startMaster} from '../helpers/master.ts';
import {
  accessibilityFaults,
  buttonOf,
  PHONE,
  overflowing,
  pollUntil,
  rowOf,
  settles,
  shareBrowser,
} from '../helpers/page.ts';

let master;
const visit = shareBrowser(test, async (file) => {
  master = await startMaster(file, {
    roles: ['api', 'publisher'],
    nginx: true,
    server: {serverTimeoutSeconds: 3600},
    web: {joinUrl: 'steam://connect/{address}/{id}', joinSchemes: 'Noray, wss'},
  });
});

let lastPort = 7000;
async function list(fields) {
  const heartbeat = {Port: ++lastPort, ...fields};
  const {status, json} = await master.post(heartbeat);
  if (status !== 200) throw new Error(json.message);
  return master.listed((servers) => servers.find(({Port}) => Port === heartbeat.Port));
}

const linkTo = ({ID}) => `${master.url}/?server=${ID}`;
const askLive = (tab) => tab.getByRole('button', {name: 'Show live players'}).click();

/** A game server whose DQP replies are whatever `reply` is set to. */
async function scriptedGame(t) {
  const server = new WebSocketServer({host: '127.0.0.1', port: 0});
  await once(server, 'listening');
  t.teardown(() => server.close());
  const game = {port: server.address().port, reply: undefined};
  server.on('connection', (socket) =>
    socket.on('message', () => (game.reply ? socket.send(JSON.stringify(game.reply)) : socket.close())),
  );
  return game;
}

test.serial('the details have their own link, and all that the server says of itself', async (t) => {
  const server = await list({
    Name: 'Dockside',
    Description: '[CENTER][B]Rules[/B][/CENTER][LIST][*]Be [S]mean[/S] kind[*][EU] hours[/LIST]',
    Tags: ['pvp'],
    Custom: {friendlyFire: true},
    Details: {mods: Array.from({length: 20}, (_, index) => `mod ${index}`)},
  });
  const tab = await visit(t, master.url, {permissions: ['clipboard-read']});
  const dialog = tab.getByRole('dialog', {name: 'Dockside'});
  await tab.getByRole('link', {name: 'Dockside'}).click();
  await tab.waitForURL(linkTo(server));
  await tab.goBack();
  await dialog.waitFor({state: 'detached'});

  await tab.goto(linkTo(server));
  t.is(
    await dialog.locator('.description').innerHTML(),
    '<div class="center"><b>Rules</b></div><ul><li>Be <s>mean</s> kind</li><li>[EU] hours</li></ul>',
  );
  const address = `127.0.0.1:${server.Port}`;
  t.is(
    await dialog.getByRole('link', {name: 'Join'}).getAttribute('href'),
    `steam://connect/${address}/${server.ID}`,
  );
  for (const [name, copied] of [
    [`Copy ${address}`, address],
    ['Copy link', linkTo(server)],
  ]) {
    await dialog.getByRole('button', {name}).click();
    await settles(t, () => tab.evaluate(() => navigator.clipboard.readText()), copied);
  }
  await dialog.getByRole('button', {name: 'Show 8 more'}).click();
  await dialog.getByText('mod 19').waitFor();
  t.regex(await dialog.textContent(), /pvp.*friendlyFireYes/);

  await master.post({Event: 'shutdown', Port: server.Port});
  await pollUntil(tab, () => dialog.getByText('not in the list right now').count());
  await dialog.getByRole('button', {name: 'Close'}).click();
  await tab.waitForURL(`${master.url}/`);
});

test.serial('only a click asks the game server, for its players, teams and round', async (t) => {
  const {status, host} = await startLiveGame(t, {
    playerList: [
      {name: 'Ada', score: 3, pingMs: 40},
      {name: 'Bo', score: 9, bot: true},
    ],
    teams: {red: {players: 2}},
    gameState: {phase: 'overtime'},
  });
  const server = await list({Name: 'Arena', ...status.heartbeatFields});
  const contacted = new Set();
  const note = (request) => contacted.add(new URL(request.url()).origin);
  const tab = await visit(t, linkTo(server), {
    prepare: (page) => page.on('request', note).on('websocket', note),
  });
  await tab.getByRole('button', {name: 'Show live players'}).hover();
  t.deepEqual([...contacted], [master.url]);

  await askLive(tab);
  await settles(t, () => tab.locator('.scoreboard td:first-child').allTextContents(), ['Bobot', 'Ada']);
  t.regex(await tab.getByRole('dialog').textContent(), /red2 players.*Ada3.*40 ms.*phaseovertime/);
  t.deepEqual([...contacted], [master.url, `ws://127.0.0.1:${host.ports.webSocket}`]);
  t.deepEqual(await accessibilityFaults(tab), []);
});

test.serial('markup in every heartbeat field and every DQP field shows as text', async (t) => {
  const markup = (name) => `<img src=x>"&amp;${name}`;
  const marked = (names) => Object.fromEntries(names.map((name) => [name, markup(name)]));
  const fields = ['Name', 'Game', 'Version', 'Map', 'Mode', 'Region', 'Description'];
  const game = await scriptedGame(t);
  const server = await list({
    ...marked(fields),
    Tags: [markup('tag')],
    Custom: {[markup('customKey')]: [markup('custom')]},
    Details: {[markup('detailKey')]: markup('detail')},
    QueryWebSocketPort: game.port,
  });
  const tab = await visit(t, `${linkTo(server)}&tag=${encodeURIComponent(markup('tag'))}`);
  const dialog = tab.getByRole('dialog');
  for (const [reply, shown] of [
    [undefined, 'did not answer'],
    [{sections: 5}, 'could not be read'],
    [{error: markup('error')}, markup('error')],
  ]) {
    game.reply = reply;
    await askLive(tab);
    await dialog.getByText(shown).waitFor();
  }
  game.reply = {
    sections: {
      info: marked(['name', 'players']),
      players: [marked(['name', 'score', 'duration', 'ping', 'bot']), {name: 'a\u202Eb'}, null],
      teams: {[markup('team')]: marked(['players']), _balanced: true},
      game: {[markup('roundKey')]: {nested: markup('round')}},
    },
  };
  await askLive(tab);
  const others = ['tag', 'customKey', 'custom', 'detailKey', 'detail', 'name', 'team', 'roundKey', 'round'];
  for (const name of [...fields, ...others]) await dialog.getByText(markup(name), {exact: true}).waitFor();
  t.is(await dialog.getByText('a\uFFFDb').count(), 1);
  t.is(await rowOf(tab, markup('Name')).count(), 1);
  t.is(await tab.title(), `${markup('Name')} · Server browser`);
  t.is(await tab.locator('img[src=x]').count(), 0);
});

test.serial('right-to-left, very long and towering names disturb no neighbour', async (t) => {
  const common = {Game: 'odd', Players: 1, MaxPlayers: 12, HasPassword: true};
  const texts = [
    'Plain',
    'خادم الخليج 12 (עברית)',
    'W'.repeat(64),
    '﷽'.repeat(64),
    `Z${'\u030D\u0329'.repeat(30)}`,
  ];
  let widest;
  for (const text of texts) {
    const Tags = [text.slice(0, 32), text.slice(0, 31)];
    const server = await list({
      ...common,
      Name: text + text,
      Map: text,
      Mode: text,
      Region: text,
      Tags,
      Description: text,
    });
    if (text.startsWith('W')) widest = server;
  }
  const tab = await visit(t, `${master.url}/?game=odd`);
  await settles(t, () => tab.locator('[data-id]').count(), texts.length);
  const layoutsOf = (cells) =>
    tab.locator('[data-id]').evaluateAll(
      (rows, selector) =>
        rows.map((row) => {
          const box = (within) => row.querySelector(within).getBoundingClientRect();
          const isLockInPlace =
            box('a').right <= box('.icon-lock').left && box('.icon-lock').right <= box('.cell-name').right;
          const edges = [...row.querySelectorAll(selector)].map((cell) => [
            cell.offsetLeft,
            cell.offsetWidth,
          ]);
          return {height: row.offsetHeight, isLockInPlace, edges};
        }),
      cells,
    );
  for (const [width, cells] of [
    [1280, '[role=cell]'],
    [360, '.cell-name, .cell-players, .cell-status'],
  ]) {
    await tab.setViewportSize({width, height: 800});
    const layouts = await layoutsOf(cells);
    t.deepEqual(
      layouts,
      texts.map(() => ({...layouts[0], isLockInPlace: true})),
    );
    t.deepEqual(await overflowing(tab, 'body'), []);
  }
  await tab.goto(linkTo(widest));
  await tab.locator('.description').waitFor();
  t.deepEqual(await overflowing(tab, 'dialog'), []);
  t.true(await tab.getByRole('dialog').evaluate((dialog) => dialog.scrollWidth <= dialog.clientWidth));
});

test.serial('no colour makes a description unreadable, in either theme', async (t) => {
  const levels = ['00', '80', 'FF'];
  const colours = levels.flatMap((red) =>
    levels.flatMap((green) => levels.map((blue) => red + green + blue)),
  );
  const Description = [...colours, '131921'].map((hex) => `[COLOR=#${hex}]colour[/COLOR]`).join(' ');
  const tab = await visit(t, linkTo(await list({Name: 'Rainbow', Description})));
  const spans = tab.locator('.description span');
  await spans.first().waitFor();
  for (const colorScheme of ['light', 'dark']) {
    await tab.emulateMedia({colorScheme});
    t.deepEqual(await accessibilityFaults(tab, 'dialog'), []);
    const shown = await spans.evaluateAll((all) => all.map((span) => getComputedStyle(span).color));
    t.true(new Set(shown).size > 15, 'the colours keep their hues');
    // axe passes over text that has exactly the colour of its ground.
    t.false(
      shown.includes(
        await tab.locator('dialog').evaluate((dialog) => getComputedStyle(dialog).backgroundColor),
      ),
    );
  }
});

test.serial("a server's own JoinUrl is a link only if its scheme is allowed", async (t) => {
  const fields = {Name: 'Hosted', HideAddress: true, Room: 'Cellar', JoinUrl: 'ms-settings:privacy'};
  await master.post(fields);
  const tab = await visit(t, `${master.url}/?search=hosted`);
  const dialog = tab.getByRole('dialog');
  await rowOf(tab, 'Hosted').getByText('Cellar').click();
  await buttonOf(dialog, 'Copy ms-settings:privacy').waitFor();
  t.is(await dialog.locator('a[href]').count(), 0);
  t.regex(await dialog.textContent(), /RoomCellar.*keeps their IP address private/);
  t.notRegex(await dialog.textContent(), /undefined|127\.0\.0\.1:\d+(?!\d|\/)/);

  await master.post({...fields, JoinUrl: 'noray://abc'});
  await pollUntil(tab, () => dialog.locator('a[href="noray://abc"]').count());
});

test.serial('a join code finds an unlisted server, and a wrong one says so', async (t) => {
  const lobby = {Name: 'Private', Unlisted: true, HideAddress: true, JoinUrl: 'wss://play.example.com/1'};
  const {joinCode} = (await master.post(lobby)).json;
  const tab = await visit(t, master.url, PHONE);
  const box = tab.getByRole('textbox', {name: 'Join by code'});
  await box.fill('ZZZZ-ZZZZ');
  await box.press('Enter');
  await tab.getByText('No server has this code').waitFor();
  await buttonOf(tab, 'Close').tap();
  await tab.waitForURL(`${master.url}/`);

  await box.fill(` ${joinCode.toLowerCase()} `);
  await buttonOf(tab, 'Find').tap();
  await tab.getByRole('dialog', {name: 'Private'}).waitFor();
  await tab.reload();
  t.is(await tab.getByRole('link', {name: 'Join'}).getAttribute('href'), lobby.JoinUrl);
  t.deepEqual(await accessibilityFaults(tab), []);

  await master.post({...lobby, Event: 'shutdown'});
  await pollUntil(tab, () => tab.getByText('No server has this code').count());
});

test('fields that the master moved to the details are shown in their usual places', async (t) => {
  const bulk = {Description: `[B]Welcome[/B]${'東'.repeat(2000)}`, Tags: ['moved tag']};
  const neighbours = Array.from({length: 40}, (_, index) => ({Port: 1 + index, Name: 'large', ...bulk}));
  for (const heartbeat of neighbours) await master.post(heartbeat, {from: '127.0.0.9'});
  const tab = await visit(
    t,
    linkTo(await master.listed((servers) => servers.find(({InDetails}) => InDetails))),
  );
  await settles(t, () => tab.locator('.details .description').textContent(), `Welcome${'東'.repeat(2000)}`);
  t.is(await tab.getByRole('list', {name: 'Tags'}).textContent(), 'moved tag');
  t.is(await tab.getByRole('heading', {name: 'Details', exact: true}).count(), 0);
});
