// What the page tells a host who is stuck, and how it fits a small screen.
import test from 'ava';
import {serveOtherSite} from '../helpers/other-site.ts';
import {
  accessibilityFaults,
  namesIn,
  PHONE,
  pollUntil,
  rowOf,
  settles,
  shareBrowser,
} from '../helpers/page.ts';
import {startPublishedSite} from '../helpers/published-site.ts';
import {entry} from '../helpers/scripted-master.ts';

let site;
const visit = shareBrowser(test, async (file) => (site = await startPublishedSite(file)));

test.serial(
  'an empty list explains its commands to hosts, and spares players who have a filter',
  async (t) => {
    site.publish('site.json', {TimeoutSeconds: 90});
    site.list([]);
    const tab = await visit(t, site.url);
    await tab.getByText('One heartbeat lists a server for 90 seconds').waitFor();
    t.is(await tab.locator('code').last().textContent(), `npx muster demo --master ${site.url}`);

    await tab.goto(`${site.url}/?game=siege`);
    await tab.getByText('No server is listed at the moment').waitFor();
    t.is(await tab.locator('code').count(), 0);
    t.deepEqual(await accessibilityFaults(tab), []);
  },
);

test.serial('the help names the protocol and the closed address, and outlasts the listing', async (t) => {
  const address = (IP, SQPStatus) => ({IP, Port: 7777, SQPPort: 7980, SQPStatus});
  const server = entry('Dual', {Addresses: [address('127.0.0.1', 'online'), address('::1', 'offline')]});
  site.list([server]);
  const tab = await visit(t, `${site.url}/?server=${server.ID}`);
  const help = tab.locator('dialog .notice');
  t.regex(await help.textContent(), /queries to \[::1]:7980 \(UDP\) go unanswered.*IPv6.*QueryProtocol/);

  site.list([entry('Dual', {SQPStatus: 'offline', Players: 9})]);
  await pollUntil(tab, () => help.getByText('127.0.0.1:7980').count());
  t.is(await tab.locator('dialog .players').count(), 0);
  site.list([]);
  await pollUntil(tab, () => tab.getByText('Gone.').count());
  t.regex(await help.textContent(), /ping queries to 127.0.0.1:7980/);
});

test.serial('no count is cut off on a phone', async (t) => {
  const counts = [
    [120, 128],
    [12_000, 20_000],
  ];
  site.list(counts.map(([Players, MaxPlayers]) => entry(`n${Players}`, {Players, MaxPlayers, Bots: 4})));
  const tab = await visit(t, site.url, PHONE);
  await rowOf(tab, 'n12000').waitFor();
  const cutOff = await tab
    .locator('.players > span.clip')
    .evaluateAll((all) => all.map((count) => count.scrollWidth > count.clientWidth));
  t.deepEqual(cutOff, [false, false]);
});

test.serial('the embed loads as a module, fits 200 px, and counts only online servers', async (t) => {
  const fields = {Game: 'siege', Map: 'docks', Region: 'eu', Players: 5};
  site.list(['online', 'pending', 'offline'].map((SQPStatus) => entry(SQPStatus, {...fields, SQPStatus})));
  const url = await serveOtherSite(t, site.url, '<muster-servers></muster-servers>', 'type="module"');
  const tab = await visit(t, url, {viewport: {width: 216, height: 600}});
  await settles(t, () => namesIn(tab), ['online', 'pending', 'offline']);
  t.regex(await tab.locator('.foot').textContent(), /^5 players on 1 server/);
  const [name, players, ...others] = await tab
    .locator('[role=columnheader] button:visible')
    .evaluateAll((all) => all.map((heading) => heading.getBoundingClientRect().toJSON()));
  t.true(name.right + 6 <= players.left && players.right <= 208);
  t.deepEqual(others, []);
});
