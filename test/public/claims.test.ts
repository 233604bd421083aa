// The page claims no more than it knows.
import test from 'ava';
import {formatTime} from '../../protocol/list.ts';
import {startLiveGame} from '../helpers/live-game.ts';
import {startMaster} from '../helpers/master.ts';
import {
  accessibilityFaults,
  buttonOf,
  isInSight,
  PHONE,
  pollUntil,
  rowOf,
  settles,
  shareBrowser,
} from '../helpers/page.ts';
import {startPublishedSite} from '../helpers/published-site.ts';
import {changesFile, entry} from '../helpers/scripted-master.ts';
import {until} from '../helpers/wait.ts';

let site;
let master;
const visit = shareBrowser(test, async (file) => {
  [site, master] = await Promise.all([
    startPublishedSite(file),
    startMaster(file, {roles: ['api', 'publisher'], nginx: true}),
  ]);
  site.publish('site.json', {JoinUrl: 'mygame://{ip}:{port}/?host={ip}'});
});

const linkTo = ({ID}) => `${site.url}/?server=${ID}`;
const condition = (tab) => tab.locator('.masthead .status').textContent();
const withClock = {prepare: (page) => page.clock.install()};
const hang = (tab) => tab.route(/list\.json|changes/, () => {});

async function startGame(t, facts) {
  const {status, host} = await startLiveGame(t, facts);
  return {status, host, server: entry('Arena', {Players: 2, QueryWebSocketPort: host.ports.webSocket})};
}

test.serial('a server that leaves is gone from its open details, wherever they are scrolled', async (t) => {
  const {server} = await startGame(t, {playerList: [{name: 'Ada'}]});
  site.list([{...server, Description: 'A line.[LF]'.repeat(60)}]);
  const tab = await visit(t, linkTo(server), PHONE);
  const dialog = tab.getByRole('dialog');
  await buttonOf(tab, 'Show live players').tap();
  await dialog.getByText('Ada').waitFor();
  t.true(await isInSight(buttonOf(tab, 'Close')));

  site.list([]);
  await pollUntil(tab, () => dialog.getByText('Gone.').count());
  t.true(await isInSight(dialog.getByText('Gone.')));
  t.is(await dialog.locator('.online, .players, a.button, .scoreboard').count(), 0);
});

test.serial(
  'a saved list is never taken for the present, and shows its age while the master hangs',
  async (t) => {
    const server = entry('Old', {Players: 3});
    site.list([server]);
    const tab = await visit(t, linkTo(server), withClock);
    await settles(t, () => condition(tab), 'Live');
    await hang(tab);
    await tab.clock.setSystemTime(Date.now() + 5 * 86_400_000);
    await tab.reload();
    const dialog = tab.getByRole('dialog');
    await dialog.getByText('This list is 5 days old').waitFor();
    t.is(await dialog.locator('.status-line').textContent(), 'Last known: Online');
    t.is(await condition(tab), 'Connecting');

    site.list([]);
    await tab.unrouteAll({behavior: 'ignoreErrors'});
    await tab.reload();
    await pollUntil(tab, () => dialog.getByText('Gone.').count());
    t.is(await dialog.locator('.online, .players, a.button').count(), 0);
  },
);

test.serial('"Live" ends when the list is 15 seconds old, whether replies come or hang', async (t) => {
  site.list([entry('A')], {ageSeconds: 16});
  const tab = await visit(t, site.url, withClock);
  await settles(t, () => condition(tab), 'Out of date');
  site.list([entry('A')]);
  await pollUntil(tab, async () => (await condition(tab)) === 'Live');
  await hang(tab);
  await tab.clock.fastForward(16_000);
  await tab.getByText(/This list is \d+ seconds old/).waitFor();
  t.not(await condition(tab), 'Live');
});

test.serial(
  'a pointer that moves over an old whole list does not make the page blame the master',
  async (t) => {
    const tab = await visit(t, site.url, {
      async prepare(page) {
        // This clock stands still, so a reply that is held back for the pointer is held for ever.
        await page.addInitScript(() => (performance.now = () => 0));
        site.list([entry('A')], {ageSeconds: 25, Revision: 10});
        await page.route('**/changes/5.json', async (route) => {
          await rowOf(page, 'A').hover();
          await route.fulfill({json: changesFile(10, 10), headers: {Date: new Date().toUTCString()}});
        });
      },
    });
    await settles(t, () => condition(tab), 'Live');
  },
);

test.serial('an outage is in sight on a phone, in the list and in the details', async (t) => {
  site.list(Array.from({length: 100}, (_, index) => entry(`s${index}`, {Description: 'Hi[LF]'.repeat(60)})));
  const tab = await visit(t, site.url, PHONE);
  await rowOf(tab, 's0').waitFor();
  await tab.evaluate(() => scrollTo(0, 2500));
  await tab.route(/list\.json|changes/, (route) => route.fulfill({status: 503}));
  await pollUntil(tab, () => tab.getByRole('alert').count());
  t.true(await isInSight(tab.locator('.notice')));
  await rowOf(tab, 's45').tap();
  await tab.locator('.sheet').evaluate((sheet) => sheet.scrollTo(0, 9999));
  t.true(await isInSight(tab.locator('dialog .notice')));
  t.deepEqual(await accessibilityFaults(tab), []);
});

test.serial("with no list to be had, a server's link blames the master", async (t) => {
  const tab = await visit(t, linkTo(entry('A')), {
    prepare: (page) => page.route('**/list.json', (route) => route.fulfill({status: 503})),
  });
  await tab.getByRole('dialog').getByText('No master server is answering').waitFor();
  t.regex(await tab.getByRole('dialog').textContent(), /Unknown\. The current list has not arrived/);
});

test.serial(
  'the scoreboard refreshes, tells bots and missing names apart, and ends with its server',
  async (t) => {
    const crowd = Array.from({length: 300}, (_, index) => ({name: `p${index}`, bot: index < 10}));
    const {status, host, server} = await startGame(t, {playerList: crowd});
    site.list([server]);
    const tab = await visit(t, linkTo(server), withClock);
    const summary = tab.locator('.ask p');
    const refreshedTo = (text) =>
      pollUntil(tab, async () => (await summary.textContent()) === text).then(() => t.pass());
    await buttonOf(tab, 'Show live players').click();
    await settles(
      t,
      () => summary.textContent(),
      '290 players and 10 bots in the game. Showing 255 of 300 names.',
    );
    status.update({playerList: [{name: 'Ada'}]});
    await refreshedTo('1 player in the game.');
    await host.close();
    await refreshedTo('The server did not answer.');
    t.is(await tab.locator('.scoreboard').count(), 0);
  },
);

test.serial('a chart gives its true span, breaks at an outage, and can be read by touch', async (t) => {
  const now = Math.floor(Date.now() / 1000);
  const hoursAgo = Array.from({length: 48}, (_, index) => 47 - index).filter((hours) => hours !== 20);
  const Week = hoursAgo.map((hours) => [now - hours * 3600, hours > 20 ? 77 : 500, 1]);
  site.publish('history.json', {GeneratedAt: formatTime(now * 1000), Day: [], Week});
  site.list([entry('A', {Players: 4}), entry('B', {Players: 65_535, SQPStatus: 'pending'})]);
  const tab = await visit(t, site.url, PHONE);
  const chart = tab.locator('.of-players');
  await buttonOf(tab, 'Week').tap();
  await settles(t, () => chart.locator('.axis').textContent(), '47 hours agonow');
  t.deepEqual(await tab.locator('.total b').allTextContents(), ['4', '1']);
  t.is((await chart.locator('.curve').getAttribute('d')).match(/M/g).length, 2);
  await chart.locator('.plot').tap({position: {x: 10, y: 10}});
  await settles(t, () => chart.locator('.reading b').textContent(), '77');
});

test.serial('a Join link puts an IPv6 address in brackets where a URL needs them', async (t) => {
  const server = entry('Six', {IP: '::1'});
  site.list([server]);
  const tab = await visit(t, linkTo(server));
  t.is(await tab.getByRole('link', {name: 'Join'}).getAttribute('href'), 'mygame://[::1]:7777/?host=::1');
});

test.serial('an idle master renews its change file, and so stays "Live"', async (t) => {
  const renewedAt = async (file) => Date.parse((await master.get(file)).json.GeneratedAt);
  await until(async () => (await renewedAt('/changes/5.json')) >= (await renewedAt('/list.json')) + 4000);
  const tab = await visit(t, master.url);
  await settles(t, () => condition(tab), 'Live');
});
