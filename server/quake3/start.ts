import type {Socket} from 'node:dgram';
import {lookup} from 'node:dns/promises';
import {Counter} from 'prom-client';
import {RateLimiter} from '../../common/rate-limiter.ts';
import {formatEndpoint} from '../../protocol/address.ts';
import {Refusal} from '../../protocol/reply.ts';
import {answerDatagram, sendingInBatches} from '../../sdk/host/listening.ts';
import {bindUdpSocket, closeUdpSocket, growReceiveBuffer} from '../../sdk/udp.ts';
import type {Intake} from '../intake/intake.ts';
import {cannotListen} from '../listen.ts';
import {failureLog} from '../log.ts';
import {Games} from '../model/games.ts';
import type {RoleContext} from '../roles/role.ts';
import type {HostPort} from '../settings/kinds.ts';
import {Quake3Master} from './master.ts';
import {ServerLists} from './server-lists.ts';

const FOLLOW_INTERVAL_MS = 250;
const RECEIVE_BUFFER_BYTES = 2 ** 20;
/** Each kind of refusal is logged this often at most, so that no sender can fill the log. */
const LOGGED_REFUSALS = {perSecond: 1 / 60, burst: 5};

/** Opens the UDP port of the Quake 3 master protocol, as a part of the API. */
export async function startQuake3(context: RoleContext, address: HostPort, intake: Intake): Promise<void> {
  const {settings, registry, log, metrics, repeat, onStop} = context;
  const lists = new ServerLists(new Games(settings));
  const feed = registry.listFeed();
  // The port opens only after the first read, so that no player gets an empty list during a restart.
  await lists.follow(feed);
  repeat('quake3 lists', () => lists.follow(feed).then(() => FOLLOW_INTERVAL_MS));

  const datagrams = new Counter({
    name: 'muster_quake3_datagrams_total',
    help: 'Datagrams at the Quake 3 port, by outcome: challenged, listed, refused, answered, limited or ignored.',
    labelNames: ['outcome'],
    registers: [metrics],
  });
  const logFailure = failureLog(log, 'quake3');
  const loggedRefusals = new RateLimiter(LOGGED_REFUSALS);
  const master = new Quake3Master({
    settings,
    intake,
    lists,
    onOutcome: (outcome) => datagrams.inc({outcome}),
    onRefusal({ip, port}, error) {
      if (!(error instanceof Refusal)) logFailure(error);
      else if (loggedRefusals.take(error.code) === 0)
        log.warn({task: 'quake3', server: formatEndpoint(ip, port), code: error.code}, error.message);
    },
  });

  const socket = await bind(address);
  onStop(() => closeUdpSocket(socket));
  growReceiveBuffer(socket, RECEIVE_BUFFER_BYTES);
  const replies = sendingInBatches(socket, logFailure);
  const respond = master.respond.bind(master);
  socket.on('error', logFailure);
  socket.on('message', (datagram, from) => answerDatagram(respond, datagram, from, replies));
}

async function bind(address: HostPort): Promise<Socket> {
  try {
    return await bindUdpSocket((await lookup(address.host)).address, address.port);
  } catch (cause) {
    throw cannotListen(address, '[QUAKE3] listen', cause);
  }
}
