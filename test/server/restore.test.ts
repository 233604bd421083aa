import {cpSync, mkdirSync, readdirSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {prepareMaster, startMaster} from '../helpers/master.ts';
import {runMuster} from '../helpers/process.ts';
import {scratchDirectory} from '../helpers/scratch.ts';
import {until} from '../helpers/wait.ts';
import {Directory} from '../../publisher/directory.ts';

function copyStore(from, to) {
  mkdirSync(to, {recursive: true});
  const storeIn = (folder) => readdirSync(folder).filter((name) => name.startsWith('muster.sqlite'));
  for (const name of storeIn(to)) rmSync(join(to, name));
  for (const name of storeIn(from)) cpSync(join(from, name), join(to, name));
}

test('a restored backup is not published before its revoked keys and banned servers are gone', async (t) => {
  const master = await prepareMaster(t);
  const [data, backup] = [join(master.home, 'data'), scratchDirectory()];
  const published = () => JSON.parse(new Directory(master.directory).read('list.json'));
  writeFileSync(join(master.home, 'whitelist.json'), '["revoked later"]');
  await Promise.all([master.start('api'), master.start('publisher')]);
  await master.post({Event: 'mapLoad', Port: 1, SQPPort: 1, Name: 'official', APIKey: 'revoked later'});
  await master.post({Event: 'mapLoad', Port: 2, SQPPort: 2, Name: 'banned later'});
  await Promise.all([master.programs.api.stop(), master.programs.publisher.stop()]);
  copyStore(data, backup);

  writeFileSync(join(master.home, 'whitelist.json'), '[]');
  writeFileSync(join(master.home, 'bans.json'), '["127.0.0.1:2"]');
  await Promise.all([master.start('api'), master.start('publisher')]);
  const before = await master.listed(
    (servers, list) => servers.length === 1 && !servers[0].IsOfficial && list,
  );
  await Promise.all([master.programs.api.stop(), master.programs.publisher.stop()]);
  copyStore(backup, data);

  await master.start('publisher');
  t.like(published(), {Epoch: before.Epoch, Servers: [{IsOfficial: false}]});
  await master.start('api');
  const after = await until(() => published().Epoch !== before.Epoch && published());
  t.deepEqual(
    after.Servers.map(({Name, IsOfficial}) => [Name, IsOfficial]),
    [['official', false]],
  );
});

test('muster new-epoch gives the list a new Epoch, and keeps its servers', async (t) => {
  const master = await startMaster(t, {roles: ['api', 'publisher']});
  await master.post({Port: 1, Name: 'kept'});
  const before = await master.listed((servers, list) => servers.length === 1 && list);
  const {stdout} = await runMuster(t, ['new-epoch', '--config', master.config]);
  const after = await master.listed((_, list) => list.Epoch !== before.Epoch && list);
  t.true(stdout.includes(after.Epoch));
  t.like(after.Servers, [{Name: 'kept'}]);
});
