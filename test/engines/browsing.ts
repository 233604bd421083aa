import {startPingResponder} from '../helpers/ping-responder.ts';
import {entry, listFile, namesIn, scriptedMaster} from '../helpers/scripted-master.ts';
import {startRecordingProxy} from './recording-proxy.ts';

export function browsingScenarios({scenario, sharedMaster, startKit, newPort}) {
  scenario('a list is fetched once, and then followed through its change files', async (t) => {
    const master = await sharedMaster();
    const proxy = await startRecordingProxy(t, master);
    const responder = await startPingResponder(t);
    const staying = {Port: newPort(), SQPPort: responder.port, Name: 'Staying', Details: {mods: ['a']}};
    const leaving = {Port: newPort(), SQPPort: responder.port, Name: 'Leaving'};
    await Promise.all([master.post({...staying, Map: 'docks', Players: 1}), master.post(leaving)]);
    const named = (servers, name) => servers.find(({Name}) => Name === name);
    await master.listed((servers) => named(servers, 'Staying') && named(servers, 'Leaving'));

    const player = await startKit(t);
    await player.browse([proxy.url]);
    const first = await player.ask('refresh');
    t.like(first, {master: proxy.url, source: 'master', skipped: 0});
    t.like(named(first.servers, 'Staying'), {IP: '127.0.0.1', Port: staying.Port, Map: 'docks'});
    t.is(proxy.exchanges[0].reply.headers['content-encoding'], 'gzip');
    t.regex(proxy.exchanges[0].headers['user-agent'], /muster/i);

    await master.post({...staying, Players: 2});
    await master.post({Port: leaving.Port, Event: 'shutdown'});
    await master.post({...leaving, Port: newPort(), Name: 'Arriving'});
    const {servers} = await player.askUntil('refresh', (answer) => named(answer.servers, 'Arriving'));
    const {ID: id, Players, Map} = named(servers, 'Staying');
    t.is(Players, 2);
    t.falsy(Map);
    t.falsy(named(servers, 'Leaving'));
    t.is(proxy.exchanges.filter(({url}) => url.startsWith('/list')).length, 1);

    t.deepEqual(await player.ask('details', {id}), {details: {mods: ['a']}});
    t.is(typeof (await player.ask('ping', {id})).pingMs, 'number');
    t.like(await player.ask('refresh'), {source: 'master'});
  });

  scenario('a bad entry is skipped, and one from a later release is kept', async (t) => {
    const noAddress = {IP: undefined, Port: undefined, SQPPort: undefined, QueryProtocol: 'none'};
    const servers = [
      entry('Good'),
      entry('BadPort', {Port: 'x'}),
      entry('BadAddress', {IP: 'example.invalid/path'}),
      entry('NoName', {Name: undefined}),
      entry('NewField', {Weather: {wind: 3}}),
      entry('NewProtocol', {QueryProtocol: 'future'}),
      entry('Hidden', {...noAddress, HideAddress: true, JoinUrl: 'noray://relay.invalid/abc'}),
    ];
    const master = await scriptedMaster(t, {'list.json': listFile(servers)});
    const player = await startKit(t);
    await player.browse([master.url]);
    const result = await player.ask('refresh');
    t.deepEqual(namesIn(result), ['Good', 'Hidden', 'NewField', 'NewProtocol']);
    t.is(result.skipped, 3);

    master.answer = (response) => response.end('<html>A captive portal</html>');
    t.like(await player.ask('refresh'), {source: 'saved', servers: result.servers});
  });

  scenario('servers are filtered and sorted by what a player sees', async (t) => {
    const servers = [
      entry('Zulu', {Name: '^1Zulu', Players: 8, MaxPlayers: 8, Map: 'Docks'}),
      entry('Bird', {Name: 'Blu^3ebird', Players: 3, Game: 'ex', Tags: ['ranked', 'eu']}),
      entry('Lodz', {Name: 'Łódź Straße', Players: 0, HasPassword: true, Map: 'docks'}),
      entry('Liar', {Players: 65_535, SQPStatus: 'pending'}),
      entry('Absent', {Players: 99, SQPStatus: 'offline'}),
    ];
    const [zulu, bird, lodz, liar, absent] = servers.map(({Name}) => Name);
    const master = await scriptedMaster(t, {'list.json': listFile(servers)});
    const player = await startKit(t);
    await player.browse([master.url]);
    await player.tell('refresh');
    const view = async (filter, by = 'name') => (await player.ask('view', {filter, by})).names;

    t.deepEqual(await view({}), [bird, liar, lodz, zulu, absent]);
    const busiest = await view({}, 'players');
    t.deepEqual([busiest[0], busiest[1], busiest[4]], [zulu, bird, absent]);
    t.deepEqual(await view({search: 'BLUEBIRD'}), [bird]);
    t.deepEqual(await view({search: 'strasse lodz'}), [lodz]);
    t.deepEqual(await view({game: 'EX', tags: ['eu']}), [bird]);
    t.deepEqual(await view({map: 'docks', notFull: true}), [lodz]);
    t.deepEqual(await view({map: 'docks', noPassword: true}), [zulu]);
    t.deepEqual(await view({map: 'docks', notEmpty: true}), [zulu]);
    t.deepEqual(await view({notOffline: true}), [bird, liar, lodz, zulu]);
  });
}
