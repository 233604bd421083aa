import {cpSync, mkdirSync, symlinkSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {start} from '../helpers/process.ts';
import {scratchDirectory} from '../helpers/scratch.ts';

const root = join(import.meta.dirname, '../..');

const GAME = `import {createSocket} from 'node:dgram';
import * as sdk from 'muster-masterserver/sdk';
const [socket, host] = [createSocket('udp4'), await sdk.QueryHost.start(new sdk.ServerStatus())];
socket.on('message', (datagram, from) => host.handle(datagram, from, socket));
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

const PAGE = `import {filterServers, ListClient} from 'muster-masterserver/sdk';
const {servers} = await new ListClient({masters: [], storage: localStorage, fetch}).refresh();
// @ts-expect-error The types are real, and not \`any\`.
export const name: number | undefined = filterServers(servers, {version: ['1'], custom: {pvp: true}})[0]?.Name;
`;

test("a web page compiles without Node's types, checking libraries too", async (t) => {
  const cwd = scratchDirectory();
  // A copy, because through a link the compiler would find this project's own @types/node.
  for (const path of ['package.json', 'dist/common', 'dist/protocol', 'dist/sdk'])
    cpSync(join(root, path), join(cwd, 'node_modules/muster-masterserver', path), {recursive: true});
  writeFileSync(join(cwd, 'page.ts'), PAGE);
  const flags =
    '--noEmit --strict --skipDefaultLibCheck --module esnext --moduleResolution bundler --target es2020';
  const tsc = [join(root, 'node_modules/typescript/bin/tsc'), ...flags.split(' '), 'page.ts'];
  t.like(await start(t, process.execPath, tsc, {cwd}).ended, {code: 0, stdout: ''});
});
