import test from 'ava';
import {namespaceProblem, startMachine} from '../../helpers/namespaces.ts';
import {musterPath} from '../../helpers/process.ts';
import {until} from '../../helpers/wait.ts';

const sdk = new URL('../../../dist/sdk/index.js', import.meta.url);
const problem = namespaceProblem();

/** Game servers with the default options, on the ports from 7777. */
function startServers(machine, names) {
  const code = `
    import {QueryHost, ServerStatus} from '${sdk}';
    for (const [index, Name] of ${JSON.stringify(names)}.entries()) {
      await QueryHost.start(new ServerStatus({Name, Port: 7777 + index}));
    }
    console.log('listening');`;
  return machine.start(process.execPath, '--input-type=module', '--eval', code).printed(/listening/);
}

async function findsOnLan(t) {
  const player = await startMachine(t);
  const [desk, rack] = await Promise.all([startMachine(t, player), startMachine(t, player)]);
  player.link('eth0', '10.1.0.10/27', desk, '10.1.0.20/27');
  player.link('eth1', '10.2.7.10/16', rack, '10.2.6.20/16');
  rack.run(`nft 'add table ip wall; add chain ip wall in { type filter hook input priority 0; }'
    nft add rule ip wall in ip daddr '{ 10.2.255.255, 255.255.255.255 }' drop`);
  await Promise.all([
    startServers(player, ['Own']),
    startServers(desk, ['Desk']),
    startServers(rack, ['R1', 'R2', 'R3']),
  ]);
  await until(() => player.run('ip -brief link').match(/ UP /g).length === 2);

  const muster = async (...args) => (await player.start(process.execPath, musterPath, ...args).ended).stdout;
  const find = async (...flags) =>
    JSON.parse(await muster('lan', '--json', '--wait', '1500', ...flags)).map(({Name, IP, Port}) =>
      `${Name} ${IP}:${Port}`.replace(/^Own 10\.(1\.0|2\.7)\.10:7777$/, 'Own'),
    );

  t.deepEqual(await find('--sweep', '0'), ['Desk 10.1.0.20:7777', 'Own'], 'broadcasts do not reach the rack');
  const racked = ['R1 10.2.6.20:7777', 'R2 10.2.6.20:7778', 'R3 10.2.6.20:7779'];
  // All namespaces share one ARP table, so this sweep is smaller than the default.
  t.deepEqual(await find('--sweep', '350'), ['Desk 10.1.0.20:7777', 'Own', ...racked]);

  desk.run('ip route add default via 10.1.0.10');
  player.run('ip route replace 10.1.0.0/27 dev eth0 src 10.2.7.10');
  t.regex(await muster('query', '10.1.0.20:7980'), /Desk/);
  t.deepEqual(await find('--sweep', '0'), ['Own'], 'discovery from another network gets no answer');
}

const title =
  'servers are found on a second interface, with broadcasts dropped, three to a host, and each once';
if (problem) test.skip(`${title} (it needs network namespaces, ip and nft: ${problem})`, findsOnLan);
else test(title, findsOnLan);
