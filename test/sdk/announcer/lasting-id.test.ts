import {spawnSync} from 'node:child_process';
import {chownSync, cpSync, mkdirSync, readdirSync, statSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {Announcer, ServerStatus} from '../../../sdk/index.ts';
import {startMaster} from '../../helpers/master.ts';
import {start} from '../../helpers/process.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';
import {scriptedMaster} from '../../helpers/scripted-master.ts';

const UNSHARE = ['unshare', '--user', '--map-root-user', '--uts', '--mount'];
const canUnshare = spawnSync(UNSHARE[0], [...UNSHARE.slice(1), 'true']).status === 0;

/** Runs a game to its end as the user whose data folder is `home`. `setUp` is a script that disguises the machine. */
async function runGame(t, home, {facts, options, temporary = scratchDirectory(), setUp} = {}) {
  const {url} = await scriptedMaster(t);
  const game = `import {Announcer, ServerStatus} from 'muster-masterserver/sdk';
    const status = new ServerStatus(${JSON.stringify({Port: 7777, Name: 'Dockside', ...facts})});
    console.log(new Announcer(status, ${JSON.stringify({masters: url, ...options})}).id);`;
  const disguise = setUp ? [...UNSHARE, 'sh', '-ec', `${setUp}; exec "$@"`, 'sh'] : [];
  const [command, ...args] = [...disguise, process.execPath, '--input-type=module', '-e', game];
  const {stdout, stderr} = await start(t, command, args, {env: {XDG_DATA_HOME: home, TMPDIR: temporary}})
    .ended;
  t.regex(stdout, /^[\w-]{16}\n$/, stderr);
  return {id: stdout.trim(), stderr};
}

/** Not even root can create a folder below a file. */
function unwritableFolder() {
  const file = join(scratchDirectory(), 'file');
  writeFileSync(file, '');
  return file;
}

test('the ID outlasts a restart, and differs for another port, room, address, lobby or user', async (t) => {
  const home = scratchDirectory();
  const hidden = {HideAddress: true, JoinUrl: 'noray://relay.example.com/a'};
  const variants = [
    {},
    {facts: {Port: 7778}},
    {facts: {Room: 'red'}},
    {facts: hidden},
    {facts: {...hidden, Port: undefined}},
    {facts: {...hidden, Port: undefined, JoinUrl: 'noray://relay.example.com/b'}},
    {options: {address: '127.0.0.9'}},
  ];
  const runAll = () => Promise.all(variants.map((variant) => runGame(t, home, variant)));
  const first = await runAll();
  t.deepEqual(await runAll(), first);
  const otherUser = await runGame(t, scratchDirectory());
  t.is(new Set([...first, otherUser].map(({id}) => id)).size, variants.length + 1);
  t.deepEqual(readdirSync(join(home, 'muster')), ['announcer-key']);
  t.is(statSync(join(home, 'muster/announcer-key')).mode & 0o777, 0o600);
});

(canUnshare ? test : test.skip)(
  'a cloned image has other IDs under another host name or network card',
  async (t) => {
    const machine = (name, mac) => `hostname ${name}
    mount -t tmpfs none /sys/class/net; mkdir -p /sys/class/net/eth0/device
    echo 0 >/sys/class/net/eth0/addr_assign_type; echo ${mac} >/sys/class/net/eth0/address`;
    const home = scratchDirectory();
    const original = await runGame(t, home, {setUp: machine('one', '52:54:00:00:00:01')});
    const runClone = (name, mac) => {
      const copy = scratchDirectory();
      cpSync(home, copy, {recursive: true});
      return runGame(t, copy, {setUp: machine(name, mac)});
    };
    t.deepEqual(await runClone('one', '52:54:00:00:00:01'), original);
    t.not((await runClone('two', '52:54:00:00:00:01')).id, original.id);
    t.not((await runClone('one', '52:54:00:00:00:02')).id, original.id);
  },
);

test('with a read-only home the key is kept in the temporary folder, and failing that the host is told', async (t) => {
  const [home, temporary] = [unwritableFolder(), scratchDirectory()];
  const first = await runGame(t, home, {temporary});
  t.deepEqual(await runGame(t, home, {temporary}), {id: first.id, stderr: ''});
  const homeless = await runGame(t, home, {temporary: unwritableFolder()});
  t.regex(homeless.stderr, /id_not_kept.*ID will change at the next start/);
});

(process.getuid() === 0 ? test : test.skip)('a key that another user planted is not used', async (t) => {
  const temporary = scratchDirectory();
  const planted = join(temporary, 'muster-user-0');
  mkdirSync(planted);
  writeFileSync(join(planted, 'announcer-key'), '0'.repeat(64));
  chownSync(planted, 65_534, 65_534);
  t.regex((await runGame(t, unwritableFolder(), {temporary})).stderr, /id_not_kept/);
});

test('the ID follows a Port that is given late or changed, and the old entry goes', async (t) => {
  const master = await startMaster(t, {roles: ['api', 'publisher']});
  const announce = (status) => {
    const announcer = new Announcer(status, {masters: master.url, updateGapMs: 1, onWarning() {}});
    t.teardown(() => announcer.shutdown());
    return announcer;
  };
  const statuses = ['One', 'Two'].map((Name) => new ServerStatus({Name}));
  const [one, two] = statuses.map(announce);
  statuses[0].update({Port: 7777});
  statuses[1].update({Port: 7778});
  const idsByPort = (servers) => Object.fromEntries(servers.map(({Port, ID}) => [Port, ID]));
  t.deepEqual(await master.listed((servers) => servers.length === 2 && idsByPort(servers)), {
    7777: one.id,
    7778: two.id,
  });

  statuses[1].update({Port: 7779});
  const moved = await master.listed((servers) => idsByPort(servers)[7779] && idsByPort(servers));
  t.deepEqual(moved, {7777: one.id, 7779: two.id});
  t.is(statuses[1].listId, two.id);
});
