import type {IncomingMessage} from 'node:http';
import {RateLimiter} from '../../common/rate-limiter.ts';
import {formatEndpoint} from '../../protocol/address.ts';
import type {ListedFields} from '../../protocol/fields.ts';
import {parseHeartbeat} from '../../protocol/heartbeat.ts';
import {Refusal, type SuccessReply, type Warning} from '../../protocol/reply.ts';
import type {Admission, Sender} from '../access/admission.ts';
import type {Cap} from '../registry/capacity.ts';
import type {Registry} from '../registry/registry.ts';
import {hostingFactor, type Settings} from '../settings/definitions.ts';
import {readBody} from './request.ts';

const UNKNOWN_KEY: Warning = {
  code: 'unknown_api_key',
  message: "APIKey is not in this master's whitelist, so the key did not make the server official.",
};

/** `POST /heartbeat`. The cheapest refusals come first. */
export class Heartbeats {
  readonly #admission: Admission;
  readonly #registry: Registry;
  readonly #limiter: RateLimiter;
  readonly #hostingLimiter: RateLimiter;

  constructor(settings: Settings['server'], admission: Admission, registry: Registry) {
    const {heartbeatRatePerSecond: perSecond, heartbeatBurst: burst} = settings;
    const factor = hostingFactor(settings);
    this.#admission = admission;
    this.#registry = registry;
    this.#limiter = new RateLimiter({perSecond, burst});
    this.#hostingLimiter = new RateLimiter({perSecond: perSecond * factor, burst: burst * factor});
  }

  async take(request: IncomingMessage, ip: string): Promise<SuccessReply> {
    if (request.headers.origin !== undefined) {
      throw new Refusal(
        'origin_not_allowed',
        'A request with an Origin header is refused: web pages may not post.',
      );
    }
    const sender = this.#admission.sender(ip);
    this.#limitRate(sender);
    const heartbeat = parseHeartbeat(await readBody(request));
    if (heartbeat.event === 'shutdown') {
      await this.#registry.post({endpoint: formatEndpoint(ip, heartbeat.port), removal: 'shutdown'});
      return this.#success([]);
    }

    const post = this.#admission.post(sender, heartbeat);
    const outcome = await this.#registry.post(post);
    if (outcome.kind === 'refused') throw capRefusal(outcome.cap, post);
    const {warnings} = heartbeat;
    if (heartbeat.apiKey !== undefined && post.keyHash === '') warnings.push(UNKNOWN_KEY);
    if (outcome.kind === 'listed' && outcome.status === 'offline')
      warnings.push(unreachable(ip, heartbeat.fields));
    return this.#success(warnings);
  }

  #limitRate({network, isHosting}: Sender): void {
    const waitMs = (isHosting ? this.#hostingLimiter : this.#limiter).take(network);
    if (waitMs > 0)
      throw new Refusal('rate_limited', `${network} posts too often.`, Math.ceil(waitMs / 1000));
  }

  #success(warnings: Warning[]): SuccessReply {
    const reply: SuccessReply = {status: 'success'};
    const {masters} = this.#registry;
    if (masters.length > 0) reply.masters = masters;
    if (warnings.length > 0) reply.warnings = warnings;
    return reply;
  }
}

function capRefusal({setting, limit}: Cap, {site, network}: {site: string; network: string}): Refusal {
  if (setting === 'maxServers') return new Refusal('list_full', `The list is full: ${setting} is ${limit}.`);
  const holder = setting === 'maxServersPerIPv6Site' ? site : network;
  const servers = limit === 1 ? '1 server' : `${limit} servers`;
  return new Refusal('too_many_servers', `${holder} already lists ${servers}, which is ${setting}.`);
}

function unreachable(ip: string, {SQPPort, QueryProtocol}: ListedFields): Warning {
  return {
    code: 'sqp_unreachable',
    message:
      `The server is listed as offline: ${formatEndpoint(ip, SQPPort)} does not answer ${QueryProtocol} over UDP. ` +
      `Check that the game answers ${QueryProtocol} on that port, that SQPPort and QueryProtocol are right, ` +
      `and that the firewall and any router pass UDP port ${SQPPort}.`,
  };
}
