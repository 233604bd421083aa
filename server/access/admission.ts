import {hash} from 'node:crypto';
import {formatEndpoint} from '../../protocol/address.ts';
import type {StatusHeartbeat} from '../../protocol/heartbeat.ts';
import {inRanges, networkOf, siteOf, specialRange} from '../../protocol/ip.ts';
import {Refusal} from '../../protocol/reply.ts';
import {serverId} from '../../protocol/server-id.ts';
import {harmless} from '../../protocol/text.ts';
import type {StatusPost} from '../registry/posts.ts';
import type {Settings} from '../settings/definitions.ts';
import type {AccessFiles} from './access-files.ts';
import type {Ban} from './bans.ts';
import type {CountryOf} from './countries.ts';

/** An address that may list servers. */
export interface Sender {
  ip: string;
  network: string;
  isHosting: boolean;
}

/** Who may be listed, and as what. Heartbeats and copies from the primary both pass through here. */
export class Admission {
  readonly #settings: Settings['server'];
  readonly #files: Pick<AccessFiles, 'whitelist' | 'bans'>;
  readonly #countryOf: CountryOf;

  constructor(
    settings: Settings['server'],
    files: Pick<AccessFiles, 'whitelist' | 'bans'>,
    countryOf: CountryOf,
  ) {
    this.#settings = settings;
    this.#files = files;
    this.#countryOf = countryOf;
  }

  /** Throws a `Refusal` for an address that may not list anything. */
  sender(ip: string): Sender {
    const range = this.#settings.allowPrivateIPs ? undefined : specialRange(ip);
    if (range !== undefined) {
      throw new Refusal(
        'address_not_allowed',
        `The address ${ip} is not public (${range}), so players could not reach it. ` +
          "To list it anyway, the master's operator sets allowPrivateIPs; behind a proxy, trustedProxies.",
      );
    }
    refuseIfBanned(this.#files.bans.ofAddress(ip));
    return {ip, network: networkOf(ip), isHosting: inRanges(ip, this.#settings.hostingRanges)};
  }

  /** Throws a `Refusal` for a banned server. */
  post({ip, network, isHosting}: Sender, heartbeat: StatusHeartbeat, knownId?: string): StatusPost {
    const {fields, apiKey} = heartbeat;
    const endpoint = formatEndpoint(ip, fields.Port);
    const id = knownId ?? serverId(endpoint, heartbeat.secret);
    // The address again, since it may have been banned while the body was on its way.
    refuseIfBanned(this.#files.bans.ofServer(endpoint, id) ?? this.#files.bans.ofAddress(ip));
    const country = this.#countryOf(ip);
    const details = heartbeat.details && JSON.stringify(heartbeat.details);
    return {
      endpoint,
      id,
      site: siteOf(ip),
      network,
      isHosting,
      listing: `{"IP":"${ip}",${JSON.stringify(country ? {...fields, Country: country} : fields).slice(1)}`,
      details,
      // Made from the content, so that it is the same on every master and in every Epoch.
      detailsRevision: details === undefined ? 0 : 1 + parseInt(hash('sha256', details).slice(0, 12), 16),
      keyHash: (apiKey && this.#files.whitelist.hashOf(apiKey)) ?? '',
      markedByPrimary: 0,
      lifetime: heartbeat.event === 'timed' ? 'timed' : 'event',
      target: `${fields.QueryProtocol} ${fields.SQPPort}`,
    };
  }
}

function refuseIfBanned(ban: Ban | undefined): void {
  if (!ban) return;
  const until = ban.until === undefined ? '' : ` until ${ban.until}`;
  const reason = ban.reason ? `: ${harmless(ban.reason.replace(/\s+/g, ' '))}` : '.';
  throw new Refusal('banned', `${ban.target} is banned from this master${until}${reason}`);
}
