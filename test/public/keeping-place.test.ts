import test from 'ava';
import {
  accessibilityFaults,
  buttonOf,
  isInSight,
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

/** `s000` is the busiest. `changes` gives other fields for a server by its name, or null to leave it out. */
function listServers(changes = {}) {
  const servers = Array.from({length: 200}, (_, index) =>
    entry(`s${String(index).padStart(3, '0')}`, {
      Players: 1000 - index,
      Game: index % 2 ? 'racer' : 'siege',
      Map: index % 3 ? 'docks' : 'alps',
      Tags: ['pve', 'pvp'],
      Description: 'A line.[LF]'.repeat(60),
    }),
  );
  site.list(servers.flatMap((one) => (changes[one.Name] === null ? [] : {...one, ...changes[one.Name]})));
}

const queryOf = (tab) => new URL(tab.url()).search;
const menu = (tab, name) => tab.getByRole('combobox', {name});
const scrollY = (tab) => tab.evaluate(() => scrollY);
const focused = (tab) =>
  tab.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

async function open(t, query = '', options = {}) {
  listServers();
  const tab = await visit(t, `${site.url}/${query}`, options);
  await tab.locator('[data-id]').first().waitFor();
  return tab;
}

test.serial('Back undoes one step at a time, and a typed word is one step', async (t) => {
  const tab = await open(t);
  await menu(tab, 'Game').selectOption('siege');
  await menu(tab, 'Map').selectOption('alps');
  await buttonOf(tab, 'Server').click();
  await tab.getByRole('searchbox').pressSequentially('s01');
  await settles(t, () => namesIn(tab), ['s012', 's018']);
  for (const query of ['?game=siege&map=alps&sort=name', '?game=siege&map=alps', '?game=siege', '']) {
    await tab.goBack();
    t.is(queryOf(tab), query);
  }
  await settles(t, () => tab.locator('.summary').textContent(), '200 servers');
});

test.serial('a reload and Back both return to where the visitor had scrolled', async (t) => {
  // The links to the games arrive after the saved list, and push it down.
  site.publish('games.json', {Games: [{Name: 'siege', Title: 'Siege'}]});
  t.teardown(() => site.publish('games.json', {Games: []}));
  const tab = await open(t);
  await tab.getByRole('navigation').waitFor();
  await tab.evaluate(() => scrollTo(0, 5000));
  await settles(t, () => tab.evaluate(() => history.state?.listingTop < -4000), true);
  await tab.reload();
  await tab.getByRole('navigation').waitFor();
  await settles(t, () => scrollY(tab), 5000);
  t.true(await isInSight(rowOf(tab, 's090')));

  await buttonOf(tab, 'Map').click();
  await settles(t, async () => (await scrollY(tab)) < 400, true);
  await tab.goBack();
  await settles(t, () => scrollY(tab), 5000);
  t.true(await isInSight(rowOf(tab, 's090')));
});

test.serial('the details survive their scroll bar and a double click, but not a click outside', async (t) => {
  const tab = await open(t);
  const sheet = tab.locator('.sheet');
  await rowOf(tab, 's003').getByRole('link').dblclick();
  await tab.getByRole('dialog', {name: 's003'}).waitFor();
  t.true(await sheet.evaluate((one) => one.offsetWidth > one.clientWidth), 'the scroll bar is shown');
  const {x, width, height} = await sheet.boundingBox();
  await tab.mouse.click(x + width - 6, height - 40);
  await settles(t, () => sheet.evaluate((one) => one.scrollTop > 0), true);

  await tab.mouse.dblclick(300, 600);
  await settles(t, async () => [queryOf(tab), await sheet.count()], ['', 0]);
});

test.serial('a tap outside the details opens nothing underneath', async (t) => {
  const tab = await open(t, '', {...PHONE, viewport: {width: 1024, height: 768}});
  const {x, y} = await rowOf(tab, 's004').boundingBox();
  await rowOf(tab, 's001').tap();
  await tab.getByRole('dialog').waitFor();
  await tab.touchscreen.tap(x + 200, y + 20);
  await settles(t, async () => [queryOf(tab), await tab.getByRole('dialog').count()], ['', 0]);
});

test.serial(
  'a star can be put back, and a favourite that is not listed can be seen and removed',
  async (t) => {
    const tab = await open(t);
    const star = (name) => buttonOf(tab, `Favourite: ${name}`);
    const starred = () => tab.locator('.favourite[aria-pressed=true]').count();
    for (const name of ['s000', 's001', 's002']) await star(name).click();
    await buttonOf(tab, 'Favourites').click();
    await star('s000').dblclick();
    await settles(t, async () => [await starred(), await namesIn(tab)], [2, ['s000', 's001', 's002']]);
    await star('s000').press('Enter');
    await settles(t, starred, 3);

    listServers({s001: null});
    await tab.reload();
    await pollUntil(tab, () => tab.locator('.down').getByText('s001').count());
    t.deepEqual(await accessibilityFaults(tab), []);
    await star('s001').click();
    await tab.reload();
    await settles(t, () => namesIn(tab), ['s000', 's002']);
    t.is(await tab.locator('.down').count(), 0);
  },
);

test.serial(
  'the focused row stays in sight when it is sorted away, and has an heir when it leaves',
  async (t) => {
    const tab = await open(t);
    await rowOf(tab, 's002').getByRole('link').focus();
    await tab.keyboard.press('ArrowDown');
    listServers({s003: {Players: 1}});
    await pollUntil(tab, async () => (await rowOf(tab, 's003').locator('b').textContent()) === '1');
    t.is(await focused(tab), 's003');
    t.true(await isInSight(tab.locator(':focus')));

    listServers({s003: null});
    await pollUntil(tab, async () => (await focused(tab)) === 's004');
    await tab.keyboard.press('Enter');
    listServers({s003: null, s004: null});
    await pollUntil(tab, () => tab.getByText('Gone.').count());
    await tab.keyboard.press('Escape');
    await settles(t, () => focused(tab), 's005');
  },
);

test.serial('a button that removes itself leaves the focus where it stood', async (t) => {
  site.list([entry('Many', {Tags: ['pvp'], Custom: {mods: Array.from({length: 20}, (_, index) => index)}})]);
  const tab = await visit(t, `${site.url}/?tag=pvp&not-full=1`);
  for (const name of ['Remove the tag pvp', 'Reset']) {
    await buttonOf(tab, name).press('Enter');
    await settles(t, () => focused(tab), 'Filters');
  }
  await rowOf(tab, 'Many').click();
  await buttonOf(tab, 'Show 8 more').press('Enter');
  await settles(t, () => tab.locator('dd:focus li').count(), 20);
});

test.serial('the row under a resting pointer stays, and takes its true place afterwards', async (t) => {
  const tab = await open(t);
  await tab.mouse.wheel(0, 3000);
  await rowOf(tab, 's055').hover();
  const {y} = await rowOf(tab, 's055').boundingBox();
  listServers({s055: {Players: 2}, s054: {Players: 3}, s150: {Players: 2000}, s151: {Players: 2001}});
  await pollUntil(tab, async () => (await rowOf(tab, 's055').locator('b').textContent()) === '2');
  t.is((await rowOf(tab, 's055').boundingBox()).y, y);

  await tab.mouse.move(0, 0);
  await pollUntil(tab, async () => !(await namesIn(tab)).includes('s055'));
  t.true(await isInSight(rowOf(tab, 's056')));
});

test.serial("the menus offer the chosen game's values, each once", async (t) => {
  const crowd = Array.from({length: 600}, (_, index) =>
    entry(`c${index}`, {Game: 'big', Map: `m${index >> 1}`}),
  );
  const few = ['Docks', 'docks', 'docks', 'alps'].map((Map, index) =>
    entry(`f${index}`, {Game: 'small', Map}),
  );
  site.list([...crowd, ...few]);
  const tab = await visit(t, `${site.url}/?game=SMALL&map=DOCKS`, PHONE);
  await tab.getByRole('button', {name: 'Filters'}).tap();
  t.deepEqual(await menu(tab, 'Map').locator('option').allTextContents(), ['Any map', 'alps', 'docks']);
  t.deepEqual(await menu(tab, 'Game').locator('option').allTextContents(), ['Any game', 'big', 'small']);
  t.deepEqual(await namesIn(tab), ['f0', 'f1', 'f2']);
});

test.serial('typing in the Tag menu adds only the tag that was typed', async (t) => {
  const tab = await open(t);
  await menu(tab, 'Tag').pressSequentially('pvp');
  await settles(t, () => queryOf(tab), '?tag=pvp');
  await menu(tab, 'Tag').selectOption('pve');
  await settles(t, () => queryOf(tab), '?tag=pvp&tag=pve');
  await tab.goBack();
  await tab.goBack();
  t.is(queryOf(tab), '');
});
