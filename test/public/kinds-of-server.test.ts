import test from 'ava';
import {serveOtherSite} from '../helpers/other-site.ts';
import {accessibilityFaults, buttonOf, namesIn, rowOf, settles, shareBrowser} from '../helpers/page.ts';
import {startPublishedSite} from '../helpers/published-site.ts';
import {entry} from '../helpers/scripted-master.ts';

let site;
const visit = shareBrowser(test, async (file) => (site = await startPublishedSite(file)));

test.serial('colour codes are left out wherever a text is shown', async (t) => {
  site.list([
    entry('a', {Name: '^1Blu^3ebird', Map: '§adocks', Description: '^xF00Hi'}),
    entry('b', {Map: 'docks'}),
  ]);
  const tab = await visit(t, site.url);
  await tab.getByRole('link', {name: 'Bluebird'}).click();
  await settles(t, () => tab.title(), 'Bluebird · Servers');
  t.notRegex(await tab.locator('body').textContent(), /[\^§]/);
  t.is(await tab.locator('[aria-label=Map] option').count(), 2);
});

test.serial('a server that is never checked is online on its own word', async (t) => {
  const protocols = ['none', 'tcp', 'future'];
  site.list(
    protocols.map((QueryProtocol, index) => entry(QueryProtocol, {QueryProtocol, Players: 9 - index})),
  );
  const tab = await visit(t, site.url);
  await settles(t, () => tab.locator('[data-id] .status').allTextContents(), [
    'Says online',
    'Online',
    'Online',
  ]);
  await rowOf(tab, 'none').click();
  await tab.getByRole('dialog').getByText('online on its own word').waitFor();
  t.deepEqual(await accessibilityFaults(tab), []);
});

test.serial('the URL and the embed filter on several versions and on Custom', async (t) => {
  site.list([
    entry('a', {Version: '1.0', Custom: {isRanked: true, rules: {size: 5}}}),
    entry('b', {Version: '1.1', Custom: {isRanked: true, rules: {size: 2}}}),
    entry('c', {Version: '1.1'}),
    entry('d', {Version: '2.0', Custom: {isRanked: true, rules: {size: 5}}}),
  ]);
  const query = '?version=1.0&version=1.1&custom.isRanked=true&custom.rules.size=2&custom.rules.size=5';
  const element = '<muster-servers versions="1.0, 1.1" custom="isRanked=true,rules.size=2, rules.size=5">';
  const tab = await visit(t, await serveOtherSite(t, site.url, `${element}</muster-servers>`));
  await settles(t, () => namesIn(tab), ['a', 'b']);
  await tab.getByRole('link', {name: 'See all'}).click();
  await tab.waitForURL(`${site.url}/${query}`);
  await settles(t, () => namesIn(tab), ['a', 'b']);
  t.is(await tab.getByRole('combobox', {name: 'Version'}).inputValue(), '1.0 or 1.1');
  await buttonOf(tab, 'Remove the filter isRanked: true').click();
  await buttonOf(tab, 'Remove the filter rules.size: 2 or 5').click();
  await settles(t, () => namesIn(tab), ['a', 'b', 'c']);
});

test.serial("a cache's old copy of the list is not live", async (t) => {
  const tab = await visit(t, site.url, {
    async prepare(page) {
      site.list([entry('a')], {ageSeconds: 600});
      // A CDN passes on the Date of the reply that it stored, and says in Age how long ago that was.
      const stored = {date: new Date(Date.now() - 600_000).toUTCString(), age: '600'};
      await page.route('**/list.json', async (route) =>
        route.fulfill({json: await (await route.fetch()).json(), headers: stored}),
      );
    },
  });
  t.regex(await tab.locator('.notice').textContent(), /stopped updating. This list is 10 minutes old/);
  t.is(await tab.locator('.masthead .status').textContent(), 'Out of date');
  await tab.unrouteAll({behavior: 'ignoreErrors'});
});

test.serial('a host name is shown, and is what the Join link leads to', async (t) => {
  site.publish('site.json', {JoinUrl: 'game://{address}'});
  const server = entry('Named', {Hostname: 'play.example.com'});
  site.list([server]);
  const tab = await visit(t, `${site.url}/?server=${server.ID}`);
  t.is(await tab.getByRole('link', {name: 'Join'}).getAttribute('href'), 'game://play.example.com:7777');
  t.deepEqual(await tab.locator('.snippet code').allTextContents(), [
    'play.example.com:7777',
    '127.0.0.1:7777',
  ]);
});
