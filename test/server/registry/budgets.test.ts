import test from 'ava';
import {HOSTING_IP, makePublisher, makeStore, onBothStores} from '../../helpers/registry.ts';

const onBoth = onBothStores(test);
const KIB = 1024;
const count = (length) => Array.from({length}, (_, index) => index + 1);
/** Characters of four bytes each. */
const wide = (length, variant = 0) => String.fromCodePoint(0x20000 + variant).repeat(length);
const largest = (variant) => ({
  Event: 'mapLoad',
  Name: wide(128, variant),
  ...Object.fromEntries(['Version', 'Map', 'Mode', 'Region'].map((name) => [name, wide(64, variant)])),
  Game: wide(64),
  Description: wide(2048, variant),
  Tags: count(32).map(() => wide(32, variant)),
  Custom: {a: wide(250, variant)},
});
const bytesOf = (servers) => Buffer.byteLength(JSON.stringify(servers));
const wholeOnes = (outcomes) =>
  outcomes.filter(({kind, shortfall}) => kind === 'listed' && !shortfall).length;
const openEmbedded = async (t, settings) => (await makeStore(t, null)).open(settings);

onBoth('a clock that goes back puts no address over its budget', async (t, store) => {
  const api = await store.open();
  const post = (port, change) => api.post(port, {Custom: {change}}, `127.0.0.${port}`);
  for (const minutes of [6, 11, 60]) {
    await Promise.all([post(1, 0), post(2, 0)]);
    store.skip(-minutes * 60_000);
    const beforeSweep = await post(1, minutes);
    await api.registry.sweep();
    t.is(wholeOnes([beforeSweep, await post(2, minutes)]), 2, `${minutes} minutes`);
  }
});

onBoth('one address stays within 256 KiB whichever API it posts to, and loses nothing', async (t, store) => {
  const apis = [await store.open(), await store.open()];
  const postAll = (Players) =>
    Promise.all(
      count(64).map((port) => apis[port % 2].post(port, {...largest(), Players, Details: {Tags: 'own'}})),
    );
  await postAll(0);
  const publisher = makePublisher(apis[0].registry);
  const {Servers} = await publisher.publish();
  t.is(Servers.length, 64);
  t.true(bytesOf(Servers) <= 256 * KIB);
  t.true(Servers.filter(({Description}) => Description).length >= 8);

  const moved = Servers.find(({InDetails}) => InDetails);
  const {Description, Tags, Custom} = largest();
  t.like(moved, {InDetails: ['Description', 'Tags', 'Custom'], Description: undefined});
  t.deepEqual(JSON.parse(publisher.directory.read(`servers/${moved.ID}.json`)), {
    Description,
    Tags,
    Custom,
    'Details.Tags': 'own',
  });

  // No entry changes its form while the posts stay the same, however the counts move.
  const forms = (servers) =>
    Object.fromEntries(servers.map(({ID, Name, InDetails}) => [ID, [Name, InDetails]]));
  for (const players of [65_535, 1]) {
    await apis[0].wait(300_000);
    await postAll(players);
    t.deepEqual(forms((await publisher.publish()).Servers), forms(Servers));
  }

  const leaving = Servers.filter(({InDetails}) => !InDetails);
  await Promise.all(leaving.map(({Port}) => apis[0].post(Port, {Event: 'shutdown'})));
  t.is(wholeOnes([await apis[1].post(moved.Port, largest())]), 1);
});

onBoth(
  'an address that keeps changing its texts is held to 1 KiB a second, and stays listed',
  async (t, store) => {
    const apis = [await store.open(), await store.open()];
    const publisher = makePublisher(apis[0].registry);
    const round = async (variant) => {
      await apis[0].wait(5000);
      const outcomes = await Promise.all(
        count(64).map((port) => apis[port % 2].post(port, {...largest(variant), Players: variant})),
      );
      t.true(outcomes.every(({kind}) => kind === 'listed'));
      return (await publisher.publish()).Servers;
    };
    for (const variant of count(12)) await round(variant);
    const servers = await round(13);
    t.true(servers.every(({Players, InDetails}) => Players === 13 && InDetails));
    const renamed = servers.filter(({Name}) => Name.startsWith(wide(1, 13)));
    t.true(renamed.length > 0 && bytesOf(renamed) < 8 * KIB);

    // Once the texts hold still, the latest ones are listed.
    await apis[0].wait(600_000);
    t.true((await round(13)).every(({Name}) => Name.startsWith(wide(1, 13))));
  },
);

test('servers that keep coming and going are refused for a while, and their neighbours stay', async (t) => {
  const api = await openEmbedded(t);
  await api.post(1);
  const ports = count(63).map((port) => port + 1);
  const comeAndGo = async () => {
    const outcomes = await Promise.all(ports.map((port) => api.post(port)));
    await Promise.all(ports.map((port) => api.post(port, {Event: 'shutdown'})));
    return outcomes;
  };
  for (let round = 0; round < 30; round++) await comeAndGo();
  t.true((await comeAndGo()).every(({kind, waitMs}) => kind === 'too busy' && waitMs < 1000));
  t.is(wholeOnes([await api.post(1, {Players: 5}), await api.post(2, {}, '127.0.0.2')]), 2);
  await api.wait(1000);
  t.is(wholeOnes([await api.post(2)]), 1);
});

test("a small server that joins a large one's entry pays for the large one", async (t) => {
  const api = await openEmbedded(t);
  const Secret = 'shared by two ports';
  await api.post(1, {...largest(), Secret});
  let joins = 0;
  for (; joins < 100 && (await api.post(2, {Secret})).kind === 'listed'; joins++)
    await api.post(2, {Secret, Event: 'shutdown'});
  t.true(joins > 10 && joins < 40);
});

test('a busy host is never held back', async (t) => {
  const api = await openEmbedded(t);
  // For half an hour the counts change with each post, and each server starts anew on another map every five minutes.
  for (const round of count(90)) {
    await api.wait(20_000);
    const outcomes = await Promise.all(
      count(64).map((port) => {
        const match = Math.floor((round + port) / 15);
        if ((round + port) % 15 === 0) void api.post(port, {Event: 'shutdown'});
        const Description = 'rules '.repeat(330);
        return api.post(port, {
          Players: round,
          Map: `map ${match}`,
          Description,
          Tags: ['pvp'],
          Custom: {round},
        });
      }),
    );
    t.is(wholeOnes(outcomes), 64);
  }
});

test('the budget grows with the number of servers that an address may list', async (t) => {
  const api = await openEmbedded(t, {maxServers: 10_000, maxServersPerIP: 1000});
  const room = (index) => api.post(1, {Room: `room ${index}`, Description: 'rules '.repeat(330)});
  t.is(wholeOnes(await Promise.all(count(1000).map(room))), 1000);

  const hosting = await openEmbedded(t, {maxServersPerHostingIP: 1024});
  t.is(wholeOnes(await Promise.all(count(64).map((port) => hosting.post(port, largest(), HOSTING_IP)))), 64);
});

test('the networks of one IPv6 site share its budget', async (t) => {
  const api = await openEmbedded(t);
  await Promise.all(count(256).map((index) => api.post(1, largest(), `2001:db8:0:${index}::1`)));
  const {Servers} = await makePublisher(api.registry).publish();
  t.is(Servers.length, 256);
  t.true(bytesOf(Servers) <= 4 * 256 * KIB);
});

test('addresses that came first cannot fill the list, or leave a later one without its Description', async (t) => {
  const store = await makeStore(t, null);
  const api = await store.open({maxServers: 10_000});
  for (const host of count(156))
    await Promise.all(count(10).map((port) => api.post(port, largest(), `127.0.1.${host}`)));
  const [{extraBytes}] = await store.sql('SELECT extraBytes FROM muster_state');
  t.true(extraBytes > 6 * KIB * KIB && extraBytes + 10_000 * 2 * KIB <= 28 * KIB * KIB);

  const describe = (port, length) => api.post(port, {Description: 'x'.repeat(length)});
  t.is(wholeOnes(await Promise.all(count(64).map((port) => describe(port, port <= 16 ? 2048 : 1500)))), 64);
});
