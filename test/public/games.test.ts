import {appendFileSync} from 'node:fs';
import test from 'ava';
import {prepareMaster} from '../helpers/master.ts';
import {serveOtherSite} from '../helpers/other-site.ts';
import {accessibilityFaults, namesIn, rowOf, settles, shareBrowser} from '../helpers/page.ts';

let master;
const visit = shareBrowser(test, async (file) => {
  master = await prepareMaster(file, {server: {serverTimeoutSeconds: 3600}, web: {joinUrl: 'any://{port}'}});
  appendFileSync(
    master.config,
    '[GAME harbor]\nnames=Harbor Siege\ntitle=The Harbor\njoinUrl=harbor://{port}\n',
  );
  await Promise.all([master.start('api'), master.start('publisher'), master.startNginx()]);
  await master.post({Port: 1, Name: 'Dockside', Game: 'harbor siege', QueryProtocol: 'none', Players: 3});
  await master.post({Port: 2, Name: 'Canyon', Game: 'racer', QueryProtocol: 'none', Players: 1});
  await master.listed((servers) => servers.length === 2);
});

async function joinLinkOf(tab, name) {
  await rowOf(tab, name).click();
  const link = await tab.getByRole('link', {name: 'Join'}).getAttribute('href');
  await tab.goBack();
  return link;
}

test.serial(
  "the root page leads to a game's own page and back, with the game's Join link on both",
  async (t) => {
    const tab = await visit(t, master.url);
    t.is(await joinLinkOf(tab, 'Dockside'), 'harbor://1');
    t.is(await joinLinkOf(tab, 'Canyon'), 'any://2');
    t.deepEqual(await accessibilityFaults(tab), []);

    await tab.getByRole('link', {name: 'The Harbor'}).click();
    await tab.getByRole('heading', {name: 'The Harbor'}).waitFor();
    await settles(t, () => namesIn(tab), ['Dockside']);
    t.is(await joinLinkOf(tab, 'Dockside'), 'harbor://1');
    t.is(tab.url(), `${master.url}/games/harbor/`);
    await tab.getByRole('link', {name: 'All games'}).click();
    await settles(t, () => namesIn(tab), ['Dockside', 'Canyon']);
  },
);

test.serial("a game's embed shows only that game", async (t) => {
  const home = `${master.url}/games/harbor`;
  const tab = await visit(t, await serveOtherSite(t, home, '<muster-servers></muster-servers>'));
  await settles(t, () => namesIn(tab), ['Dockside']);
  t.is(await tab.getByRole('link', {name: 'See all'}).getAttribute('href'), `${home}/`);
});

test.serial("a game's page does not take another game's server for one that has gone", async (t) => {
  const tab = await visit(t, master.url);
  await rowOf(tab, 'Canyon').getByRole('button').click();
  await tab.goto(`${master.url}/games/harbor/?favourites=1`);
  await tab.getByText('It belongs to another game.').click();
  const link = tab.getByRole('link', {name: 'See it among all games'});
  await link.waitFor();
  t.notRegex(await tab.getByRole('dialog').textContent(), /Gone|Last seen/);
  await link.click();
  t.is(await tab.getByRole('link', {name: 'Join'}).getAttribute('href'), 'any://2');
});
