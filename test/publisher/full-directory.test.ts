import {randomBytes} from 'node:crypto';
import {spawnSync} from 'node:child_process';
import {rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {Directory} from '../../publisher/directory.ts';
import {Publisher} from '../../publisher/publisher.ts';
import {start} from '../helpers/process.ts';
import {makePublisher, makeStore} from '../helpers/registry.ts';
import {scratchDirectory} from '../helpers/scratch.ts';

const UNSHARE = ['--user', '--map-root-user', '--mount'];
const withMounts = spawnSync('unshare', [...UNSHARE, 'true']).status === 0 ? test : test.skip;
const ports = Array.from({length: 150}, (_, index) => index + 1);
const noise = (bytes) => randomBytes(bytes / 2).toString('hex');

/** A publisher on a file system of 3 MB, and servers whose details need more than that. */
async function overfill(t) {
  const script = 'mount -t tmpfs -o size=3m small "$0" && cd "$0" && echo ready && exec cat';
  const holder = start(t, 'unshare', [...UNSHARE, 'sh', '-c', script, scratchDirectory()]);
  await holder.printed(/ready/);
  const path = `/proc/${holder.child.pid}/cwd`;
  const api = await (await makeStore(t, null)).open({maxServersPerIP: 1000});
  const publisher = makePublisher(api.registry, path);
  await publisher.publish();
  await Promise.all(ports.map((port) => api.post(port, {Details: {noise: noise(16_000)}})));
  const takeTheRest = () =>
    t.throws(() => writeFileSync(join(path, 'other'), Buffer.alloc(3 * 2 ** 20)), {code: 'ENOSPC'});
  return {api, publisher, path, takeTheRest};
}

withMounts('details that do not fit hold back no entry, and follow once there is space', async (t) => {
  const {api, publisher} = await overfill(t);
  const {Servers} = await publisher.publish();
  const hasFile = ({ID}) => publisher.directory.read(`servers/${ID}.json`) !== undefined;
  const [written, waiting] = [Servers.filter(hasFile), Servers.filter((entry) => !hasFile(entry))];
  t.is(Servers.length, ports.length);
  t.true(written.length > 20 && waiting.length > 20);
  t.true(publisher.publisher.isShortOfSpace);

  const leaving = [...written, ...waiting.slice(20)];
  await Promise.all(leaving.map(({Port}) => api.post(Port, {Event: 'shutdown'})));
  t.is((await publisher.publish()).Servers.filter(hasFile).length, 20);
  t.false(publisher.publisher.isShortOfSpace);
});

withMounts('on a full disk, details make way for the list, and none is left outdated', async (t) => {
  const {api, publisher, path, takeTheRest} = await overfill(t);
  await publisher.publish();
  takeTheRest();
  await Promise.all([api.post(999), api.post(1, {Details: {changed: true}})]);
  const {Servers} = await publisher.publish();
  const changed = () => publisher.directory.read(`servers/${Servers.find(({Port}) => Port === 1).ID}.json`);
  t.is(Servers.length, ports.length + 1);
  t.is(changed(), undefined);

  rmSync(join(path, 'other'));
  await Promise.all(ports.slice(1).map((port) => api.post(port, {Event: 'shutdown'})));
  await publisher.publish();
  t.is(changed(), '{"changed":true}');
});

withMounts('a publisher starts on a full disk', async (t) => {
  const {api, publisher, path, takeTheRest} = await overfill(t);
  await publisher.publish();
  takeTheRest();
  await api.post(999);
  const directory = new Directory(path);
  const fixedFiles = new Map([['app.js', noise(200_000)]]);
  const restarted = new Publisher({feed: api.registry.listFeed(), directory, fixedFiles});
  await restarted.follow();
  restarted.writeList();
  t.is(JSON.parse(directory.read('list.json')).Servers.length, ports.length + 1);
});
