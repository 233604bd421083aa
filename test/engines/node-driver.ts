// Drives the Node.js library by the protocol in README.md.
import {connect} from 'node:net';
import {createInterface} from 'node:readline';
import * as sdk from '../../dist/sdk/index.js';

const warnings = [];
let status, announcer, client, servers;
const serverWith = (id) => servers.find(({ID}) => ID === id);

const commands = {
  async announce({status: facts, folder, responder, ...options}) {
    status = new sdk.ServerStatus(facts);
    if (responder) await sdk.QueryHost.start(status, {address: responder, port: 0});
    process.env.XDG_DATA_HOME = folder;
    announcer = new sdk.Announcer(status, {...options, onWarning: ({code}) => warnings.push(code)});
  },
  update: (command) => status.update(command.status),
  mapLoaded: (command) => announcer.mapLoaded(command.status),
  mapEnded: (command) => announcer.mapEnded(command.status),
  state: () => ({id: announcer.id, joinCode: announcer.joinCode, warnings}),
  shutdown: () => announcer.shutdown(),

  browse({masters, folder}) {
    client = new sdk.ListClient({masters, storage: sdk.fileStorage(folder)});
  },
  async refresh() {
    const result = await client.refresh();
    servers = result.servers;
    return result;
  },
  count: async () => ({count: ({servers} = await client.refresh()).servers.length}),
  view: ({filter, by}) => ({
    names: sdk.sortServers(sdk.filterServers(servers, filter), {by}).map(({Name}) => Name),
  }),
  details: async ({id}) => ({details: await client.details(serverWith(id))}),
  join: async ({code}) => ({server: (await client.join(code)) ?? null}),
  ping: async ({id}) => ({pingMs: (await sdk.pingServers([serverWith(id)]))[0].PingMs ?? null}),
  discover: async ({address}) => ({
    servers: await sdk.discoverLan({networks: [`${address}/32`], maxSweptAddresses: 0, waitMs: 200}),
  }),
};

const socket = connect(Number(process.argv.at(-1)), '127.0.0.1').setNoDelay();
for await (const line of createInterface(socket)) {
  const {do: name, ...members} = JSON.parse(line);
  let answer;
  try {
    answer = (await commands[name](members)) ?? {};
  } catch (error) {
    answer = {error: error.code ?? error.stack};
  }
  socket.write(JSON.stringify(answer) + '\n');
}
process.exit();
