import test from 'ava';
import {formatTime} from '../../protocol/list.ts';
import {startMaster} from '../helpers/master.ts';
import {
  accessibilityFaults,
  buttonOf,
  overflowing,
  PHONE,
  pollUntil,
  settles,
  shareBrowser,
} from '../helpers/page.ts';
import {startPublishedSite} from '../helpers/published-site.ts';
import {entry} from '../helpers/scripted-master.ts';

let site;
let master;
const visit = shareBrowser(test, async (file) => {
  [site, master] = await Promise.all([startPublishedSite(file), startMaster(file)]);
});

/** The history of a server that was last seen three hours ago, and down for a while before that. */
function historyOf(Entry, fields) {
  const now = Math.floor(Date.now() / 1000);
  const period = (StepSeconds, count, Uptime, peak) => ({
    Uptime,
    WatchedSeconds: count * StepSeconds,
    PeakPlayers: peak,
    StepSeconds,
    Samples: Array.from({length: count}, (_, index) => [
      now - (count - index) * StepSeconds,
      index ? 1 : peak,
    ]).filter(([seconds], index) => index !== 5 && seconds < now - 3 * 3600),
  });
  return {
    GeneratedAt: formatTime(now * 1000),
    LastSeen: formatTime((now - 3 * 3600) * 1000),
    IsListed: false,
    Entry,
    Day: period(1800, 48, 0.875, 12),
    Week: period(7200, 84, 0.9999, 24),
    Month: period(43_200, 60, 0.5, 36),
    ...fields,
  };
}

/** Answers in the API's place, with 404 for any other server. */
function withHistories(histories, starred = []) {
  return async (tab) => {
    await tab.addInitScript((ids) => localStorage.setItem('muster favourites', ids.join(' ')), starred);
    await tab.route('**/status/*.json', (route) => {
      const json = histories.find(({Entry}) => route.request().url().includes(Entry.ID));
      return route.fulfill(json ? {json} : {status: 404});
    });
  };
}

test.serial('the link of a server that has gone shows when, why, and a day, week and month', async (t) => {
  const server = entry('Dockside', {Players: 5});
  site.list([]);
  const prepare = withHistories([historyOf(server, {Reason: 'timed_out'})]);
  const tab = await visit(t, `${site.url}/?server=${server.ID}`, {...PHONE, prepare});
  const dialog = tab.getByRole('dialog', {name: 'Dockside'});
  await dialog.getByText('Last seen 3 hours ago. Its heartbeats stopped.').waitFor();
  const shown = async () => [
    await dialog.locator('.uptime').textContent(),
    await dialog.locator('.chart').getAttribute('aria-label'),
  ];
  for (const [period, uptime, chart] of [
    ['Day', '87.5% of 24 hours', '24 hours: at most 12'],
    ['Week', '99.9% of 7 days', '7 days: at most 24'],
    ['Month', '50% of 30 days', '30 days: at most 36'],
  ]) {
    await buttonOf(dialog, period).tap();
    await settles(t, shown, [`Uptime ${uptime} watched`, `Players over the last ${chart}`]);
    t.is((await dialog.locator('.curve').getAttribute('d')).match(/M/g).length, 2);
  }
  t.is(await dialog.locator('.online, .players').count(), 0);
  t.deepEqual(await accessibilityFaults(tab), []);
});

test.serial('favourites that are down say since when, and why', async (t) => {
  const servers = [entry('Gone'), entry('Silent', {SQPStatus: 'offline'}), entry('Odd'), entry('Lost')];
  const [gone, silent, odd] = servers;
  site.list([silent]);
  const histories = [
    historyOf(gone, {Reason: 'shutdown'}),
    historyOf(silent, {IsListed: true}),
    historyOf(odd, {Reason: 'constructor'}),
  ];
  const prepare = withHistories(
    histories,
    servers.map(({ID}) => ID),
  );
  const tab = await visit(t, `${site.url}/?favourites=1`, {prepare});
  await settles(t, () => tab.locator('.down li').allTextContents(), [
    'GoneLast seen 3 hours ago. It was shut down.',
    "SilentLast seen 3 hours ago. It does not answer the master's checks.",
    'OddLast seen 3 hours ago.',
    'Server Lost____________The master does not remember it.',
  ]);
});

test.serial('a real master gives a badge to copy, and the reason once the server has gone', async (t) => {
  await master.post({Port: 7777, Name: 'Dockside', QueryProtocol: 'none', Players: 3});
  const {ID} = await master.listed(([server]) => server);
  const link = `${master.url}/?server=${ID}`;
  const tab = await visit(t, link, PHONE);
  await tab.getByText('A badge for a forum').tap();
  await settles(t, () => tab.locator('.badge img').evaluate((image) => image.naturalHeight), 20);
  const image = `${master.url}/status/${ID}.svg`;
  t.deepEqual(await tab.locator('.badge code').allTextContents(), [
    `[url=${link}][img]${image}[/img][/url]`,
    `[![Server status](${image})](${link})`,
    `<a href="${link}"><img src="${image}" alt="Server status"></a>`,
  ]);
  t.deepEqual([await overflowing(tab, 'dialog'), await accessibilityFaults(tab)], [[], []]);

  await master.post({Event: 'shutdown', Port: 7777});
  await pollUntil(tab, () => tab.getByText('Last seen moments ago. It was shut down.').count());
});
