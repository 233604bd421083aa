import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {prepareMaster} from '../helpers/master.ts';
import {
  accessibilityFaults,
  buttonOf,
  namesIn,
  overflowing,
  pollUntil,
  rowOf,
  settles,
  shareBrowser,
} from '../helpers/page.ts';
import {startPingResponder} from '../helpers/ping-responder.ts';
import {startPublishedSite} from '../helpers/published-site.ts';
import {entry, listFile} from '../helpers/scripted-master.ts';

const SERVERS = [
  {
    Name: 'Dockside',
    Players: 8,
    Map: 'docks',
    Mode: 'ctf',
    Region: 'eu',
    Tags: ['pvp', 'modded'],
    APIKey: 'studio-key',
  },
  {Name: '!!! Zürich Nights', Players: 5, Map: 'alps', Region: 'eu', Tags: ['pvp'], HasPassword: true},
  {Name: 'Canyon', Players: 2, Game: 'racer', Version: '2.0', Region: 'us', Secret: 'the secret of Canyon'},
  {Name: 'Attic', Players: 0, Map: 'docks'},
  {Name: 'Bunker', Players: 7},
].map((fields, index) => ({Port: 7000 + index, Game: 'siege', Version: '1.0', MaxPlayers: 8, ...fields}));
const BUSIEST_FIRST = SERVERS.map(({Name}) => Name);
const [DOCKSIDE, ZURICH, CANYON, ATTIC, BUNKER] = BUSIEST_FIRST;

let master;
let silentPort;
const visit = shareBrowser(test, async (file) => {
  master = await prepareMaster(file, {
    server: {
      serverTimeoutSeconds: 3600,
      sqpCheckIntervalSeconds: 0.3,
      sqpTimeoutMilliseconds: 1000,
      sqpFailureThreshold: 2,
    },
    web: {title: 'Cats & <Dogs>'},
  });
  writeFileSync(join(master.home, 'whitelist.json'), '["studio-key"]');
  await Promise.all([master.start(), master.startNginx()]);
  for (const server of SERVERS) {
    const game = await startPingResponder(file);
    game.isSilent = server.Name === BUNKER;
    if (game.isSilent) silentPort = game.port;
    await master.post(Object.assign(server, {SQPPort: game.port}));
  }
  await master.listed(
    (all) => all.filter(({SQPStatus}) => SQPStatus !== 'pending').length === SERVERS.length,
  );
});

test.serial('busy servers come first, and an offline one last with its reason a click away', async (t) => {
  const tab = await visit(t, master.url);
  await settles(t, () => namesIn(tab), BUSIEST_FIRST);
  await settles(t, () => tab.title(), 'Cats & <Dogs>');
  t.is(await tab.locator('h1').textContent(), 'Cats & <Dogs>');
  t.deepEqual(await tab.locator('.total b').allTextContents(), ['15', '4']);
  const cells = await rowOf(tab, DOCKSIDE).getByRole('cell').allTextContents();
  t.deepEqual(cells.slice(1), ['siege', 'docks', 'ctf', '8 / 8', 'eu', 'Online']);
  t.is(await rowOf(tab, DOCKSIDE).getByRole('img', {name: 'Official'}).count(), 1);
  t.is(await rowOf(tab, ZURICH).getByRole('img', {name: 'Needs a password'}).count(), 1);
  t.deepEqual(await tab.locator('.dimmed a').allTextContents(), [BUNKER]);

  await rowOf(tab, BUNKER).getByText('Offline').click();
  t.regex(
    await tab.locator('dialog .notice').textContent(),
    RegExp(`127.0.0.1:${silentPort} .UDP. go unanswered`),
  );
});

test.serial('each filter narrows the list and is kept in the URL', async (t) => {
  const tab = await visit(t, master.url);
  const choose = (name, value) => () => tab.getByRole('combobox', {name}).selectOption(value);
  const press = (name) => () => buttonOf(tab, name).click();
  for (const [act, query, names] of [
    [() => tab.getByRole('searchbox').fill('zurich'), '?search=zurich', [ZURICH]],
    [choose('Game', 'racer'), '?game=racer', [CANYON]],
    [choose('Map', 'docks'), '?map=docks', [DOCKSIDE, ATTIC]],
    [choose('Mode', 'ctf'), '?mode=ctf', [DOCKSIDE]],
    [choose('Version', '2.0'), '?version=2.0', [CANYON]],
    [choose('Region', 'eu'), '?region=eu', [DOCKSIDE, ZURICH]],
    [choose('Tag', 'pvp'), '?tag=pvp', [DOCKSIDE, ZURICH]],
    [press('Not empty'), '?not-empty=1', [DOCKSIDE, ZURICH, CANYON, BUNKER]],
    [press('Not full'), '?not-full=1', [ZURICH, CANYON, ATTIC, BUNKER]],
    [press('No password'), '?no-password=1', [DOCKSIDE, CANYON, ATTIC, BUNKER]],
    [press('Official'), '?official=1', [DOCKSIDE]],
  ]) {
    await act();
    await settles(t, async () => [new URL(tab.url()).search, await namesIn(tab)], [query, names]);
    await buttonOf(tab, 'Reset').press('Enter');
  }

  await tab.goto(`${master.url}/?region=EU&tag=pvp&tag=modded&sort=nonsense`);
  await settles(t, () => namesIn(tab), [DOCKSIDE]);
  t.is(await tab.locator('.summary').textContent(), '1 of 5 servers');
  await tab.getByRole('searchbox').fill('no such thing');
  await buttonOf(tab, 'Show all servers').click();
  await settles(t, () => namesIn(tab), BUSIEST_FIRST);
});

test.serial('leading punctuation does not win the sort by name, which survives a reload', async (t) => {
  const tab = await visit(t, master.url);
  await buttonOf(tab, 'Server').click();
  await settles(t, () => namesIn(tab), [ATTIC, CANYON, DOCKSIDE, ZURICH, BUNKER]);
  await buttonOf(tab, 'Server').click();
  await tab.reload();
  await settles(t, () => namesIn(tab), [ZURICH, DOCKSIDE, CANYON, ATTIC, BUNKER]);
  t.is(await tab.locator('[aria-sort=descending]').textContent(), 'Server');
});

test.serial('the keyboard reaches search, rows and details, and gets its place back', async (t) => {
  const tab = await visit(t, master.url);
  const focused = () =>
    tab.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  await tab.getByRole('link', {name: DOCKSIDE}).focus();
  for (const [key, expected] of [
    ['ArrowDown', ZURICH],
    ['End', BUNKER],
    ['Home', DOCKSIDE],
    ['Enter', DOCKSIDE],
    ['Tab', `Favourite: ${DOCKSIDE}`],
    ['Escape', DOCKSIDE],
    ['ArrowUp', DOCKSIDE],
    ['/', 'Search'],
    ['d', 'Search'],
  ]) {
    await tab.keyboard.press(key);
    await settles(t, async () => [key, await focused()], [key, expected]);
    if (key === 'Escape') await tab.waitForURL(`${master.url}/`);
  }
  await settles(t, () => tab.getByRole('status').textContent(), '2 of 5 servers');
  t.is(await focused(), 'Search');
});

test.serial('light, dark and 360 px wide all pass axe, and the theme is remembered', async (t) => {
  const tab = await visit(t, `${master.url}/?not-empty=1`);
  const ground = () => tab.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await rowOf(tab, BUNKER).waitFor();
  t.deepEqual(await accessibilityFaults(tab), []);
  const light = await ground();
  await buttonOf(tab, 'Switch between light and dark').click();
  await tab.setViewportSize({width: 360, height: 740});
  await tab.reload();
  await tab.getByRole('button', {name: 'Filters'}).click();
  await tab.getByRole('combobox', {name: 'Game'}).selectOption('siege');
  await settles(t, () => namesIn(tab), [DOCKSIDE, ZURICH, BUNKER]);
  t.not(await ground(), light);
  t.deepEqual(await overflowing(tab, 'body'), []);
  t.deepEqual(await accessibilityFaults(tab), []);
});

test.serial('a favourite follows its server to a new name and port', async (t) => {
  const tab = await visit(t, master.url);
  await buttonOf(tab, `Favourite: ${CANYON}`).click();
  await buttonOf(tab, 'Favourites').click();
  await settles(t, () => namesIn(tab), [CANYON]);
  await master.post({Event: 'shutdown', Port: SERVERS[2].Port, Secret: SERVERS[2].Secret});
  await master.post({...SERVERS[2], Name: 'Gorge', Port: 7100});
  await tab.reload();
  await pollUntil(tab, () => rowOf(tab, 'Gorge').count());
  t.deepEqual(await namesIn(tab), ['Gorge']);
});

test.serial('a country is shown by name, and filters the list', async (t) => {
  const site = await startPublishedSite(t);
  const servers = [
    entry('Alps', {Country: 'CH'}),
    entry('Bay', {Country: 'US', Region: 'west'}),
    entry('Cove'),
  ];
  site.publish('list.json', listFile(servers));
  const tab = await visit(t, site.url);
  await rowOf(tab, 'Bay').getByRole('img', {name: 'United States'}).waitFor();
  await tab.getByRole('combobox', {name: 'Country'}).selectOption({label: 'Switzerland'});
  await settles(t, async () => [tab.url(), await namesIn(tab)], [`${site.url}/?country=CH`, ['Alps']]);
  await rowOf(tab, 'Alps').getByText('Switzerland').click();
  t.is(await tab.locator('.facts').textContent(), 'CountrySwitzerland');
});
