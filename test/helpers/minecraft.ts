import {once} from 'node:events';
import minecraft from 'minecraft-protocol';

/** minecraft-protocol's server, with two players. `hostnames` gets the name that each ping asked for. */
export async function startMinecraft(t, {port = 0} = {}) {
  const hostnames = [];
  const server = minecraft.createServer({
    host: '127.0.0.1',
    port,
    version: '1.21.4',
    'online-mode': false,
    motd: '§aDockside\nSecond line',
    maxPlayers: 12,
    beforePing: (status, {serverHost}) => hostnames.push(serverHost) && status,
  });
  server.playerCount = 2;
  t.teardown(() => server.close());
  await once(server, 'listening');
  return {host: '127.0.0.1', port: server.socketServer.address().port, hostnames, server};
}
