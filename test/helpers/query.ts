import {QueryHost} from '../../sdk/host/host.ts';
import {QueryClient} from '../../sdk/query/client.ts';
import {ServerStatus} from '../../sdk/status.ts';
import {bindFirstFree} from '../../sdk/udp.ts';

export const UNLIMITED = {perSecond: 1e9, burst: 1e9};
/** Long enough for a loaded machine. Only a failing test waits this out. */
export const PATIENT = {timeoutMs: 20_000};

/** A query host on a free loopback port, with a client. `errors` holds what the host reported. */
export async function startHost(t, facts = {}, options = {}) {
  const status = new ServerStatus({Name: 'Dockside', Port: 7777, ...facts});
  const errors = [];
  const host = await QueryHost.start(status, {
    address: '127.0.0.1',
    ...(options.sharedPort ? {} : {port: 0}),
    lan: false,
    rateLimit: UNLIMITED,
    onError: (error) => errors.push(error),
    ...options,
  });
  t.teardown(() => host.close());
  const client = openClient(t);
  const target = {host: options.address ?? '127.0.0.1', port: host.port};
  const ask = (protocol, more) => client.query(target, {protocol, ...PATIENT, ...more});
  return {status, host, errors, client, target, ask};
}

export function openClient(t) {
  const client = new QueryClient();
  t.teardown(() => client.close());
  return client;
}

/** A UDP server that sends back the datagrams which `respond(request, peer)` gives. It takes the first free port from `port`. */
export async function startScriptedServer(t, respond, {address = '127.0.0.1', port = 0} = {}) {
  const socket = await bindFirstFree(address, port, 32);
  const requests = [];
  socket.on('message', (request, peer) => {
    requests.push(request);
    for (const reply of respond(request, peer) ?? []) socket.send(reply, peer.port, peer.address);
  });
  t.teardown(() => socket.close());
  return {host: address, port: socket.address().port, socket, requests};
}

/** Hands a datagram to a host as if from `address`, and returns its replies. Nothing reaches the network. */
export function repliesTo(host, datagram, {address = '127.0.0.9', port = 5000} = {}) {
  const replies = [];
  host.handle(datagram, {address, port}, {send: (reply) => replies.push(reply)});
  return replies;
}

export function hex(text) {
  return Buffer.from(text.replaceAll(' ', ''), 'hex');
}

export function makePlayers(count) {
  return Array.from({length: count}, (_, index) => ({name: `Игрок 玩家 🎮 ${index}`, score: index * 3}));
}
