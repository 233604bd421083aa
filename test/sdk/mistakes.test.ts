import test from 'ava';
import * as sdk from '../../sdk/index.ts';
import {openClient, startScriptedServer} from '../helpers/query.ts';
import {entry, scriptedMaster} from '../helpers/scripted-master.ts';
import {until} from '../helpers/wait.ts';

const {Announcer, filterServers, ListClient, QueryHost, ServerStatus, sortServers} = sdk;
const facts = {Port: 7777, Name: 'Dockside'};
const servers = [entry('a')];

async function setUp(t) {
  const {url: masters} = await scriptedMaster(t);
  const status = new ServerStatus(facts);
  const host = (options, first = status) =>
    QueryHost.start(first, {address: '127.0.0.1', port: 0, lan: false, ...options});
  const target = await startScriptedServer(t, () => []);
  return {masters, status, host, target, client: openClient(t)};
}

test('a misspelt option is refused with the name that was meant', async (t) => {
  const {masters, status, host, target, client} = await setUp(t);
  for (const [meant, call] of [
    ['playerDetail', () => host({playerdetail: 'none'})],
    ['webSocket', () => host({websocket: true})],
    ['maxConnections', () => host({webSocket: {maxconnections: 1}})],
    ['totals', () => host({statistics: {total: false}})],
    ['burst', () => host({rateLimit: {perSecond: 1, Burst: 1}})],
    ['a2s', () => host({protocols: {A2S: false}})],
    ['port', () => host({protocols: {a2s: {Port: 1}}})],
    ['secret', () => new Announcer(status, {masters, Secret: 'sixteen characters'})],
    ['apiKey', () => new Announcer(status, {masters, apikey: 'key'})],
    ['masters', () => new Announcer(status, {master: masters})],
    ['timeoutMs', () => new ListClient({masters, timeout: 1})],
    ['game', () => filterServers(servers, {Game: 'zzz'})],
    ['tags', () => filterServers(servers, {tag: 'zzz'})],
    ['reverse', () => sortServers(servers, {reversed: true})],
    ['attempts', () => sdk.pingServers([], {attempt: 1})],
    ['waitMs', () => sdk.discoverLan({networks: [], wait: 1})],
    ['secret', () => client.query(target, {protocol: 'dqp', Secret: 'x'})],
    ['timeoutMs', () => sdk.detectProtocol(client, target, {timeout: 1})],
  ]) {
    const message = new RegExp(`Did you mean ${meant}\\?$`);
    await t.throwsAsync(async () => call(), {code: 'invalid_option', message}, String(call));
  }
  t.throws(() => status.update({playerlist: []}), {code: 'unknown_fact', message: /mean playerList/});
  t.throws(() => status.update({constructor: 1}), {code: 'unknown_fact'});
  t.throws(() => status.update({APIKey: 'key'}), {code: 'unknown_fact', message: /to the announcer/});
});

test('an argument of the wrong kind is named', async (t) => {
  const {masters, status, host, target, client} = await setUp(t);
  const announcer = new Announcer(status, {masters});
  for (const [message, call] of [
    [/new Announcer must be a new ServerStatus/, () => new Announcer(facts, {masters})],
    [/QueryHost.start must be a new ServerStatus/, () => host({}, facts)],
    [/Announcer's options must be an object, such as {masters/, () => new Announcer(status)],
    [/facts must be an object/, () => announcer.mapLoaded('docks')],
    [/query's options must be an object, such as {protocol/, () => client.query(target)],
    [/target must be an object/, () => client.query(undefined, {protocol: 'ping'})],
    [/webSocket must be an object/, () => host({webSocket: 8080})],
    [/tags must be an array/, () => filterServers(servers, {tags: 'pvp'})],
    [/version must be a string/, () => filterServers(servers, {version: 2})],
    [/sort order must be an object, such as {by/, () => sortServers(servers, 'name')],
    [/by must be one of/, () => sortServers(servers, {by: 'Name'})],
    [/playerList must be/, () => status.update({playerList: ['Bob']})],
    [/playerList must be/, () => status.update({playerList: [{Name: 'Bob'}]})],
    [/storage must have getItem/, () => new ListClient({masters, storage: 'cache'})],
    [/networks must be an array/, () => sdk.discoverLan({networks: '127.0.0.1/28'})],
  ]) {
    await t.throwsAsync(async () => call(), {code: 'invalid_option', message}, String(call));
  }
  t.deepEqual(status.facts, facts);
  await announcer.shutdown();
});

test('https to a port that speaks plain HTTP suggests http://', async (t) => {
  const masters = (await scriptedMaster(t)).url.replace('http:', 'https:');
  await t.throwsAsync(new ListClient({masters}).refresh(), {message: /^[^\n]*try http:\/\/\)\.$/});
  const warnings = [];
  const announcer = new Announcer(new ServerStatus(facts), {masters, onWarning: (w) => warnings.push(w)});
  t.teardown(() => announcer.shutdown());
  t.regex((await until(() => warnings[0])).message, /^[^\n]*try http:/);
});
