import {mkdirSync, symlinkSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {start} from '../helpers/process.ts';
import {scratchDirectory} from '../helpers/scratch.ts';

const root = join(import.meta.dirname, '../..');

const GAME = `import * as sdk from 'muster-masterserver/sdk';
new sdk.ServerStatus().update({Map: undefined, playerList: undefined});
const {servers} = await new sdk.ListClient({masters: []}).refresh();
const merged = sdk.filterServers(sdk.mergeLanServers(servers, await sdk.discoverLan()), {notFull: true});
export const isLan: (true | undefined)[] = sdk.sortServers(await sdk.pingServers(merged)).map(({IsLan}) => IsLan);
`;

test("a game compiles against the package's types under the strictest settings", async (t) => {
  const cwd = scratchDirectory();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(root, join(cwd, 'node_modules/muster-masterserver'), 'junction');
  writeFileSync(join(cwd, 'game.mts'), GAME);
  const flags =
    '--noEmit --strict --exactOptionalPropertyTypes --skipLibCheck --module nodenext --lib es2023';
  const types = ['--typeRoots', join(root, 'node_modules/@types'), '--types', 'node'];
  const tsc = [join(root, 'node_modules/typescript/bin/tsc'), ...flags.split(' '), ...types, 'game.mts'];
  t.like(await start(t, process.execPath, tsc, {cwd}).ended, {code: 0, stdout: ''});
});
