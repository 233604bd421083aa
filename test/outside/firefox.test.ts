// The web page's main paths in Firefox, with a whole master behind nginx.
import test from 'ava';
import {startFirefox} from '../helpers/firefox.ts';
import {startLiveGame} from '../helpers/live-game.ts';
import {startMaster} from '../helpers/master.ts';
import {serveOtherSite} from '../helpers/other-site.ts';
import {settles} from '../helpers/page.ts';
import {shared} from '../helpers/shared.ts';

const COUNT = 60;
const heartbeat = (index, fields) => ({
  Port: 7000 + index,
  QueryProtocol: 'none',
  Name: `Server ${index}`,
  Game: index % 2 ? 'racer' : 'siege',
  Tags: ['pve', 'pvp'],
  Players: 100 - index,
  ...fields,
});

const setUp = shared(test, async (file) => {
  const [browser, master] = await Promise.all([
    startFirefox(file),
    startMaster(file, {
      nginx: true,
      server: {serverTimeoutSeconds: 3600},
      web: {joinUrl: 'game://{address}'},
    }),
  ]);
  for (let index = 0; index < COUNT; index++) await master.post(heartbeat(index));
  await master.listed((servers) => servers.length === COUNT);
  return {browser, master};
});

async function visit(t, urlOf = (master) => master.url) {
  const {browser, master} = await setUp();
  const tab = await browser.newPage();
  const faults = [];
  tab.on('pageerror', (error) => faults.push(error.message));
  t.teardown(() => tab.close());
  await tab.goto(await urlOf(master));
  await tab.waitForSelector('>>> [data-id]');
  const texts = (selector) => tab.$$eval(selector, (all) => all.map(({textContent}) => textContent));
  const shows = async (selector, expected) => {
    await settles(t, async () => (await texts(selector)).slice(0, Math.max(1, expected.length)), expected);
    t.deepEqual(faults, []);
  };
  return {tab, master, shows};
}

test.serial('search, menus and sorting work, and Back undoes each', async (t) => {
  const {tab, shows} = await visit(t);
  await shows('.masthead .status', ['Live']);
  await tab.select('[aria-label=Game]', 'racer');
  await tab.type('[aria-label=Tag]', 'pvp');
  await shows('.chip.chosen', ['pvp']);
  await tab.click('.table-head .cell-players button');
  await tab.type('[type=search]', 'server 5');
  await shows('[data-id] a', ['Server 59', 'Server 57']);
  for (const query of ['?game=racer&tag=pvp&reverse=1', '?game=racer&tag=pvp', '?game=racer', '']) {
    await tab.evaluate(() => history.back());
    await settles(t, () => tab.evaluate(() => location.search), query);
  }
  await shows('[data-id] a', ['Server 0', 'Server 1']);
});

test.serial('a reload keeps the place and the favourites', async (t) => {
  const {tab, shows} = await visit(t);
  await tab.click('[aria-label="Favourite: Server 2"]', {count: 2});
  await tab.evaluate(() => scrollTo(0, 1500));
  await settles(t, () => tab.evaluate(() => history.state?.listingTop < -1000), true);
  await tab.reload();
  await settles(t, () => tab.evaluate(() => scrollY), 1500);
  await tab.click('.chip::-p-text(Favourites)');
  await shows('[data-id] a', ['Server 2']);
});

test.serial(
  'the details show live players, say when the server has gone, and give the focus back',
  async (t) => {
    const {host} = await startLiveGame(t, {playerList: [{name: 'Ada'}]});
    const {tab, master, shows} = await visit(t);
    await master.post(
      heartbeat(COUNT, {Name: 'Arena', Players: 500, QueryWebSocketPort: host.ports.webSocket}),
    );
    await shows('[data-id] a', ['Arena']);
    await tab.click('[data-id] a', {count: 2});
    await shows('dialog a.primary', ['Join']);
    await tab.locator('.ask button').click();
    await shows('.scoreboard bdi', ['Ada']);

    await master.post({Event: 'shutdown', Port: 7000 + COUNT});
    await shows('dialog header .status', ['Gone. This server is not in the list right now.']);
    await shows('.scoreboard', []);
    await tab.keyboard.press('Escape');
    await shows('[data-id] a:focus', ['Server 0']);
  },
);

for (const attributes of ['async', 'type="module"']) {
  test.serial(`another site embeds the list with <script ${attributes}>`, async (t) => {
    const element = '<muster-servers game="racer" limit="2"></muster-servers>';
    const {shows} = await visit(t, (master) => serveOtherSite(t, master.url, element, attributes));
    await shows('>>> [data-id] a', ['Server 1', 'Server 3']);
  });
}
