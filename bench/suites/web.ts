// The web page in Chromium, behind nginx. A repaint is the CPU time of the page's main thread, for script,
// style, layout and paint. The wait for the display's next frame is left out: it would hide any difference.
import {readFileSync} from 'node:fs';
import {gzipSync} from 'node:zlib';
import {WINDOW_SECONDS} from '../../protocol/changes.ts';
import {changeFile, LIST_FILE} from '../../protocol/published.ts';
import {openTab, startChromium} from '../../test/helpers/chromium.ts';
import {startPublishedSite} from '../../test/helpers/published-site.ts';
import {changesFile, entry, listFile} from '../../test/helpers/scripted-master.ts';
import {percentile} from '../figures.ts';
import {makeFleet} from '../fleet.ts';
import {makeRandom} from '../random.ts';

const BASELINE_SIZE = 100;
const TARGET_SIZE = 10_000;
const UPDATES = 15;
const CHANGES_PER_UPDATE = 20;
const CHANGES = changeFile(WINDOW_SECONDS[0]);

export default async function measure(run) {
  reportWeight(run, 'page', ['app.js', 'app.css']);
  reportWeight(run, 'embed', ['embed.js']);

  const [browser, site] = await Promise.all([startChromium(run), startPublishedSite(run)]);
  let baseline;
  for (const size of new Set([BASELINE_SIZE, ...run.sizes])) {
    const {rows, timesMs} = await run.scope((part) => measureSize(part, browser, site, size));
    baseline ??= timesMs;
    const servers = `${size.toLocaleString('en')} servers`;
    for (const [name, value] of Object.entries(timesMs)) {
      const hasTarget = size === TARGET_SIZE && /^keystroke$|^live update of \d+$/.test(name);
      run.report({
        name: `${name}, ${servers}`,
        value,
        unit: 'ms',
        baseline:
          size === BASELINE_SIZE ? undefined : {name: `${BASELINE_SIZE} servers`, value: baseline[name]},
        target: hasTarget ? {atMost: 3} : undefined,
      });
    }
    run.report({name: `most rows in the DOM, ${servers}`, value: rows, unit: 'rows', target: {atMost: 99}});
  }
}

function reportWeight(run, what, files) {
  const sizes = files.map(
    (name) => gzipSync(readFileSync(new URL(`../../dist/public/${name}`, import.meta.url))).length,
  );
  const value = sizes.reduce((sum, bytes) => sum + bytes) / 1000;
  run.report({name: `script and styles of the ${what}, gzipped`, value, unit: 'KB', target: {atMost: 45}});
}

async function measureSize(run, browser, site, size) {
  const servers = makeFleet(size, run.seed).map(({ip, body}, index) => entry(`s${index}`, {...body, IP: ip}));
  site.publish(LIST_FILE, listFile(servers, {Revision: 1}));
  site.publish(CHANGES, changesFile(1, 1));

  const tab = await openTab(run, browser, {viewport: {width: 1920, height: 1080}});
  const repaintMs = await startStopwatch(tab);
  const timesMs = {'time to first rows': await timeToFirstRows(tab, site.url)};

  const {below, pick, many} = makeRandom(run.seed);
  const keystrokesMs = [];
  await tab.getByRole('searchbox').focus();
  for (const {Name} of many(5, () => pick(servers))) {
    const letters = [...Name.replace(/[^a-z]/g, '').slice(0, 4)];
    for (const key of [...letters, ...letters.map(() => 'Backspace')])
      keystrokesMs.push(await repaintMs(() => tab.keyboard.press(key)));
  }
  timesMs['first keystroke'] = keystrokesMs[0];
  timesMs.keystroke = percentile(keystrokesMs, 0.5);
  timesMs['keystroke, 90th percentile'] = percentile(keystrokesMs, 0.9);
  await tab.getByRole('searchbox').blur();

  let revision = 1;
  const updateSizes = {
    [CHANGES_PER_UPDATE]: CHANGES_PER_UPDATE,
    'one server in twenty': Math.ceil(size / 20),
  };
  for (const [label, count] of Object.entries(updateSizes)) {
    const updatesMs = [];
    for (let update = 0; update < UPDATES; update++) {
      const Changed = many(count - 1, () => pick(servers)).map(({ID, MaxPlayers}) => ({
        ID,
        Players: below(MaxPlayers),
      }));
      // One server goes to the top, so that every row in view moves, however long the list is.
      const {ID} = pick(servers);
      Changed.push({ID, Players: 100 + revision, MaxPlayers: 200});
      const changes = changesFile(revision, ++revision, {Changed});
      updatesMs.push(
        await repaintMs(() => {
          site.publish(CHANGES, changes);
          return tab.evaluate(pollUntilOnTop, {ID, players: String(Changed.at(-1).Players)});
        }),
      );
    }
    timesMs[`live update of ${label}`] = percentile(updatesMs, 0.5);
  }

  const rowCounts = [];
  for (const share of [0, 0.5, 1]) {
    await repaintMs(() => tab.evaluate((to) => scrollTo(0, to * document.body.scrollHeight), share));
    rowCounts.push(await tab.locator('[role=row]').count());
  }
  return {timesMs, rows: Math.max(...rowCounts)};
}

/** Returns a function that times an action and the next frame, minus the cost of waiting for an empty frame. */
async function startStopwatch(tab) {
  const devTools = await tab.context().newCDPSession(tab);
  await devTools.send('Performance.enable', {timeDomain: 'threadTicks'});
  // The benchmark updates the files sooner than their max-age runs out, so the cache would hide the updates.
  await devTools.send('Network.enable');
  await devTools.send('Network.setCacheDisabled', {cacheDisabled: true});
  async function busyMs() {
    const {metrics} = await devTools.send('Performance.getMetrics');
    return 1000 * metrics.find(({name}) => name === 'TaskDuration').value;
  }
  async function time(action) {
    const before = await busyMs();
    await action();
    await tab.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
    return (await busyMs()) - before;
  }
  const idleMs = [];
  while (idleMs.length < 9) idleMs.push(await time(() => {}));
  return async (action) => (await time(action)) - percentile(idleMs, 0.5);
}

/** Measures wall-clock time from the start of the navigation, with an empty cache. */
async function timeToFirstRows(tab, url) {
  await tab.addInitScript(() => {
    window.firstRows = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!document.querySelector('[data-id]')) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      });
      observer.observe(document, {childList: true, subtree: true});
    });
  });
  await tab.goto(url);
  return tab.evaluate(() => window.firstRows);
}

/** Runs in the page, which polls at once when it hears that its tab is visible. */
function pollUntilOnTop({ID, players}) {
  return new Promise((resolve) => {
    const observer = new MutationObserver(check);
    function check() {
      if (document.querySelector(`[data-id="${ID}"][aria-rowindex="2"] .players b`)?.textContent === players)
        resolve(observer.disconnect());
    }
    observer.observe(document.body, {attributes: true, characterData: true, childList: true, subtree: true});
    document.dispatchEvent(new Event('visibilitychange'));
    check();
  });
}
