import test from 'ava';
import {prepareMaster, startMaster} from '../helpers/master.ts';
import {serveOtherSite} from '../helpers/other-site.ts';
import {accessibilityFaults, namesIn, pollUntil, rowOf, settles, shareBrowser} from '../helpers/page.ts';
import {startPublishedSite} from '../helpers/published-site.ts';
import {freePort} from '../helpers/scratch.ts';
import {listFile, entry} from '../helpers/scripted-master.ts';

const COUNT = 200;
const roles = ['api', 'publisher'];
const server = {serverTimeoutSeconds: 3600, maxServersPerIP: 1000};
const heartbeat = (index, fields) => ({
  Port: 7000 + index,
  QueryProtocol: 'none',
  Name: `Server ${index}`,
  Game: index % 2 ? 'odd' : 'even',
  Tags: index % 5 ? [] : ['fifth'],
  Players: 1000 - index,
  ...fields,
});

let master;
const visit = shareBrowser(test, async (file) => {
  master = await startMaster(file, {roles, server});
  await Promise.all(Array.from({length: COUNT}, (_, index) => master.post(heartbeat(index))));
  await master.startNginx();
  await master.listed((servers) => servers.length === COUNT);
});

test.serial('another site embeds the list, and styles leak neither in nor out', async (t) => {
  const element = '<muster-servers game="odd" tags="fifth" limit="3" theme="light"></muster-servers>';
  const tab = await visit(t, await serveOtherSite(t, master.url, element));
  await settles(t, () => namesIn(tab), ['Server 5', 'Server 15', 'Server 25']);
  const styleOf = (selector, names) =>
    tab
      .locator(selector)
      .first()
      .evaluate((one, all) => all.map((name) => getComputedStyle(one)[name]), names);
  t.deepEqual(await styleOf('[data-id] a', ['color', 'fontSize', 'fontStyle', 'letterSpacing']), [
    'rgb(20, 27, 38)',
    '14px',
    'normal',
    'normal',
  ]);
  t.deepEqual(await styleOf('p.card', ['borderRadius', 'marginTop']), ['0px', '40px']);
  t.deepEqual(await accessibilityFaults(tab, 'muster-servers'), []);
  t.is(
    await tab.getByRole('link', {name: 'See all'}).getAttribute('href'),
    `${master.url}/?game=odd&tag=fifth`,
  );

  await tab.locator('muster-servers').evaluate((embed) => embed.setAttribute('game', 'even'));
  await settles(t, () => namesIn(tab), ['Server 0', 'Server 10', 'Server 20']);
  await master.post(heartbeat(10, {Name: 'Renamed'}));
  await pollUntil(tab, () => rowOf(tab, 'Renamed').count());
  await tab.getByRole('link', {name: 'Renamed'}).click();
  await tab.getByRole('dialog', {name: 'Renamed'}).waitFor();
});

test.serial('change files keep the scroll position, the focus and the selection', async (t) => {
  const fetched = [];
  const tab = await visit(t, master.url, {
    prepare: (page) => page.on('request', (request) => fetched.push(request.url())),
  });
  await rowOf(tab, 'Server 0').waitFor();
  await tab.evaluate(() => scrollTo(0, 6000));
  const link = tab.getByRole('link', {name: 'Server 105'});
  await link.focus();
  await link.evaluate((one) => getSelection().selectAllChildren(one));
  const steadyY = async () => (await rowOf(tab, 'Server 110').boundingBox()).y;
  const held = () => tab.evaluate(() => [document.activeElement.textContent, String(getSelection()).trim()]);
  const y = await steadyY();

  for (const index of [COUNT, COUNT + 1]) await master.post(heartbeat(index, {Players: 2000}));
  await tab.getByText(`${COUNT + 2} servers`).waitFor();
  t.is(await steadyY(), y);
  t.deepEqual(await held(), ['Server 105', 'Server 105']);

  // The focused row itself moves: past a few neighbours, and then far out of view.
  for (const Players of [892, 1]) {
    await master.post(heartbeat(105, {Players}));
    await pollUntil(
      tab,
      async () => (await rowOf(tab, 'Server 105').locator('b').textContent()) === String(Players),
    );
    t.deepEqual(await held(), ['Server 105', 'Server 105']);
  }
  t.true((await tab.getByRole('row').count()) < 40);
  t.is(fetched.filter((url) => url.endsWith('/list.json')).length, 1);
});

test.serial('a hidden tab rests, and catches up when it is shown', async (t) => {
  const tab = await visit(t, master.url, {prepare: (page) => page.clock.install()});
  await rowOf(tab, 'Server 0').waitFor();
  // Headless Chromium has no hidden tabs.
  const setHidden = (value) =>
    tab.evaluate((hidden) => {
      Object.defineProperty(document, 'hidden', {value: hidden, configurable: true});
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  await setHidden(true);
  await tab.evaluate(() => {
    const original = fetch;
    window.fetches = 0;
    window.fetch = (...args) => (window.fetches++, original(...args));
  });
  await master.post(heartbeat(0, {Name: 'While away'}));
  await master.listed((servers) => servers.some(({Name}) => Name === 'While away'));
  await tab.clock.runFor(120_000);
  t.is(await tab.evaluate(() => window.fetches), 0);
  await setHidden(false);
  await rowOf(tab, 'While away').waitFor();
});

test.serial('an empty list shows how to add a server, and the page outlives its masters', async (t) => {
  const key = 'a key that the masters share';
  const [primaryPort, secondPort] = [await freePort(), await freePort()];
  const tiered = (port, masters) =>
    prepareMaster(t, {
      server: {...server, port, publicUrl: `http://127.0.0.1:${port}`},
      masters: {key, ...masters},
    });
  const primary = await tiered(primaryPort);
  const second = await tiered(secondPort, {primary: primary.url});
  await Promise.all(roles.map((role) => primary.start(role)));
  await Promise.all(roles.map((role) => second.start(role)));
  await primary.listed((_servers, {Masters}) => Masters.includes(second.url));

  const tab = await visit(t, primary.url);
  const command = await tab.locator('code').first().textContent();
  t.deepEqual(await accessibilityFaults(tab), []);
  const [, body, url] = /^curl -d '(.*)' '(\S+)'$/.exec(command);
  t.is((await fetch(url, {method: 'POST', body})).status, 200);
  await pollUntil(tab, () => rowOf(tab, 'My first server').count());

  await second.listed((servers) => servers.length === 1);
  await primary.programs.api.stop('SIGKILL');
  await pollUntil(tab, () => tab.getByText(`Live from 127.0.0.1:${secondPort}`).count());
  await second.programs.api.stop('SIGKILL');
  await pollUntil(tab, () => tab.getByRole('alert').count());
  t.regex(
    await tab.locator('.notice').textContent(),
    /No master server is answering. This list is \d+ \w+ old/,
  );
  t.deepEqual(await namesIn(tab), ['My first server']);
});

test.serial('a list that is no longer rewritten shows its age, and the charts a day or a week', async (t) => {
  const site = await startPublishedSite(t);
  const list = listFile([entry('Old', {Players: 3})], {ageSeconds: 3 * 3600 + 60});
  const now = Date.parse(list.GeneratedAt) / 1000;
  const samples = (count, step, players) =>
    Array.from({length: count}, (_, index) => [now - (count - index) * step, players + index, 7]);
  site.publish('list.json', list);
  site.publish('history.json', {
    GeneratedAt: list.GeneratedAt,
    Day: samples(24, 300, 100),
    Week: samples(168, 3600, 2000),
  });
  const tab = await visit(t, site.url);
  t.regex(await tab.locator('.notice').textContent(), /stopped updating. This list is 3 hours old/);
  const charts = () => tab.locator('.chart').evaluateAll((all) => all.map((chart) => chart.ariaLabel));
  await settles(t, charts, [
    'Players over the last 2 hours: at most 123',
    'Servers over the last 2 hours: at most 7',
  ]);
  await tab.getByRole('button', {name: 'Week'}).click();
  await settles(t, charts, [
    'Players over the last 7 days: at most 2,167',
    'Servers over the last 7 days: at most 7',
  ]);
});
