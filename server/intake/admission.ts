import {MAX_HEARTBEAT_BYTES} from '../../protocol/fields.ts';
import type {ShutdownHeartbeat, StatusHeartbeat} from '../../protocol/heartbeat.ts';
import {inRanges, networkOf, normalizeIP, siteOf, specialRange} from '../../protocol/ip.ts';
import {Refusal} from '../../protocol/reply.ts';
import {serverId} from '../../protocol/server-id.ts';
import {bytesBeforeEscaping} from '../../protocol/text-mesh-pro.ts';
import {harmless} from '../../protocol/text.ts';
import type {AccessFiles} from '../access/access-files.ts';
import {patternOf} from '../access/ban-targets.ts';
import {type Ban, banOfServer} from '../access/bans.ts';
import type {CountryOf} from '../access/countries.ts';
import {endpointOf} from '../model/endpoint.ts';
import {listedBytesOf} from '../model/entry-size.ts';
import type {Games} from '../model/games.ts';
import type {Location, NameClaim} from '../model/host-name.ts';
import {revisionOf} from '../model/revision.ts';
import {isForeign, type Listing, type Posted, type ShutdownPost, type StatusPost} from '../model/server.ts';
import type {Game, Settings} from '../settings/definitions.ts';
import {otherGame, wrongOrigin, wrongProtocol, wrongUrl} from './game-refusals.ts';

/** An address that may list servers. */
export interface Sender {
  ip: string;
  site: string;
  network: string;
  isHosting: boolean;
  /** The game below whose URL it posts. */
  game?: Game | undefined;
  /** If it is a web page, the games that it may post for. */
  onlyGames?: string[] | undefined;
}

/** What the master already knows of a server that does not post for itself, such as a copy from the primary. */
export type Known = Partial<Omit<Posted, 'listing'>> &
  Pick<StatusPost, 'assumedStatus'> & {listing?: Partial<Listing>};

const LIFETIMES = {timed: 'timed', mapLoad: 'event', mapEnd: 'ended'} as const;

type Access = Pick<AccessFiles, 'whitelist' | 'bans'>;

/** Decides who may be listed, and turns a heartbeat into a server. Keys and secrets go no further than this. */
export class Admission {
  readonly #settings: Settings['server'];
  readonly #access: Access;
  readonly #countryOf: CountryOf;
  readonly #salt: string;
  readonly #games: Games;

  /** `salt` must be secret. It goes into the ID of a server that hides its address and has no Secret. */
  constructor(
    settings: Settings['server'],
    access: Access,
    countryOf: CountryOf,
    salt: string,
    games: Games,
  ) {
    this.#games = games;
    this.#salt = salt;
    this.#settings = settings;
    this.#access = access;
    this.#countryOf = countryOf;
  }

  /** Throws a `Refusal` for an address that may not list anything. */
  sender(ip: string): Sender {
    const range = this.forbiddenRange(ip);
    if (range !== undefined) {
      throw new Refusal(
        'address_not_allowed',
        `The address ${ip} is not public (${range}), so players could not reach it. ` +
          "To list it anyway, the master's operator sets allowPrivateIPs; behind a proxy, trustedProxies.",
      );
    }
    refuseIfBanned(this.#access.bans.ofAddress(ip));
    return {
      ip,
      site: siteOf(ip),
      network: networkOf(ip),
      isHosting: inRanges(ip, this.#settings.hostingRanges),
    };
  }

  shutdown({ip, onlyGames}: Sender, heartbeat: ShutdownHeartbeat): ShutdownPost {
    const endpoint = endpointOf(ip, heartbeat);
    return {
      shutdown: {endpoint, id: heartbeat.secret && serverId(endpoint, heartbeat.secret, heartbeat.room)},
      onlyGames,
    };
  }

  /** Throws a `Refusal` for a server that is banned or breaks its game's rules. Only the copy of a server that hides its address has no `sender`. */
  post(
    sender: Sender | undefined,
    heartbeat: StatusHeartbeat,
    {assumedStatus, ...known}: Known = {},
  ): StatusPost {
    const {fields, apiKey, secret, room} = heartbeat;
    const endpoint = known.endpoint ?? endpointOf(sender?.ip ?? '', heartbeat);
    const id =
      known.id ?? serverId(fields.HideAddress ? `${endpoint} ${this.#salt}` : endpoint, secret, room);
    const {ip, site = id, network = id, isHosting = false, onlyGames} = sender ?? {};
    const details = heartbeat.details && JSON.stringify(heartbeat.details);
    const Country = ip && this.#countryOf(ip);
    const isCopy = known.lifetime === 'copy';
    // A copy must hold whatever its primary publishes, and an older one sets no such limit.
    if (details !== undefined && !isCopy) refuseIfGrown(details);
    if (ip && fields.HideAddress) refuseIfGivenAway(ip, fields.JoinUrl);
    const listing = {
      IP: ip,
      ...fields,
      ...(sender?.game && !fields.Game && {Game: sender.game.names[0]}),
      Hostname: isCopy ? fields.Hostname : undefined,
      Country,
      ...known.listing,
    };
    const nameClaim = ip && !isCopy ? claimOf(ip, heartbeat, Country) : undefined;
    const game = this.#games.of(listing.Game);
    const server: Posted = {
      endpoint,
      id,
      hasSecret: secret !== undefined,
      site,
      network,
      game: game?.name,
      detailsRevision: details === undefined ? undefined : revisionOf(details),
      keyHash: apiKey === undefined ? undefined : this.#access.whitelist.hashOf(apiKey),
      isOfficialOnPrimary: false,
      lifetime: LIFETIMES[heartbeat.event],
      nameClaim,
      ...known,
      listing,
      listedBytes: listedBytesOf(listing, nameClaim),
    };
    // The address is looked up again, since it may have been banned while the body was on its way.
    this.refuseIfBanned(server);
    if (sender?.game && sender.game !== game) throw wrongUrl(server, sender.game);
    if (isForeign(server, onlyGames)) throw wrongOrigin();
    const rule = this.#games.brokenRule(server);
    if (rule === 'otherGames') throw otherGame(server);
    if (rule === 'protocols' && game) throw wrongProtocol(server, game);
    return {
      server,
      onlyGames,
      quota: this.#games.quotaOf(game),
      lacksKey: rule === 'keyRequired',
      details,
      isHosting,
      assumedStatus,
      bytes: server.listedBytes + (details?.length ?? 0),
    };
  }

  /** Those of a name's addresses at which a server may be listed. Throws a `Refusal` if any of them is banned. */
  locate(server: Posted, Hostname: string, addresses: string[]): Location[] {
    for (const IP of addresses) this.refuseIfBanned({...server, listing: {...server.listing, IP, Hostname}});
    return addresses
      .filter((ip) => !this.forbiddenRange(ip))
      .map((IP) => ({IP, Country: this.#countryOf(IP)}));
  }

  refuseIfBanned(server: Posted): void {
    refuseIfBanned(banOfServer(this.#access.bans, server));
  }

  /** The kind of special-purpose range that keeps an address off the list, if any does. */
  forbiddenRange(ip: string): string | undefined {
    return this.#settings.allowPrivateIPs ? undefined : specialRange(ip);
  }
}

/** The name that a heartbeat asks to be listed under. A name would give a hidden address away. */
export function claimedName({fields}: StatusHeartbeat): string | undefined {
  return fields.HideAddress ? undefined : fields.Hostname;
}

function claimOf(ip: string, heartbeat: StatusHeartbeat, senderCountry?: string): NameClaim | undefined {
  const hostname = claimedName(heartbeat);
  if (hostname === undefined) return undefined;
  return {
    hostname,
    ownerId: serverId(endpointOf(ip, {port: heartbeat.port}), heartbeat.secret),
    senderCountry,
  };
}

/** A private address gives nobody away, and on a developer's machine the relay has the same one as the host. */
function refuseIfGivenAway(ip: string, joinUrl = ''): void {
  const written = joinUrl.match(/\d+\.\d+\.\d+\.\d+|(?<=\[)[\da-f:]+(?=])/gi) ?? [];
  if (!written.some((text) => normalizeIP(text) === ip) || specialRange(ip)) return;
  throw new Refusal(
    'invalid_field',
    "JoinUrl holds the address that HideAddress should hide. Give a relay's URL, or leave HideAddress out.",
  );
}

/** JSON.stringify writes 9e20 in full, so what is published can be several times what was posted. */
function refuseIfGrown(details: string): void {
  const bytes = bytesBeforeEscaping(details);
  if (bytes <= MAX_HEARTBEAT_BYTES) return;
  const message = `Details takes ${bytes} bytes as it is published, with its numbers written in full, and the limit is ${MAX_HEARTBEAT_BYTES}.`;
  throw new Refusal('too_large', message);
}

/** A pattern is kept secret, since it would tell its offender exactly what to change. */
function subjectOf({target}: Ban): string {
  const kind = patternOf(target)?.kind;
  if (kind === undefined) return target;
  return kind === 'host' ? "This server's Hostname" : "Something in this server's Name, Description or Tags";
}

function refuseIfBanned(ban: Ban | undefined): void {
  if (!ban) return;
  const until = ban.until === undefined ? '' : ` until ${ban.until}`;
  const reason = ban.reason ? `: ${harmless(ban.reason.replace(/\s+/g, ' '))}` : '.';
  throw new Refusal('banned', `${subjectOf(ban)} is banned from this master${until}${reason}`);
}
