import {join} from 'node:path';
import {MusterError} from '../../common/errors.ts';
import {formatEndpoint} from '../../protocol/address.ts';
import {STATUS_FIELDS} from '../../protocol/fields.ts';
import {readHeartbeatField} from '../../protocol/heartbeat-field.ts';
import {readHeartbeat, type StatusHeartbeat} from '../../protocol/heartbeat.ts';
import {normalizeIP} from '../../protocol/ip.ts';
import type {QueryProtocol} from '../../protocol/query-protocols.ts';
import {serverId} from '../../protocol/server-id.ts';
import {quote} from '../../protocol/text.ts';
import type {QueryTarget} from '../../sdk/query/types.ts';
import {BanList, BANS_FILE, readBans} from '../../server/access/bans.ts';
import {openCountries} from '../../server/access/countries.ts';
import {readStoredBans} from '../../server/access/stored-bans.ts';
import {Whitelist} from '../../server/access/whitelist.ts';
import {Admission, type Known} from '../../server/intake/admission.ts';
import {Intake} from '../../server/intake/intake.ts';
import {Games} from '../../server/model/games.ts';
import type {Server} from '../../server/model/server.ts';
import {NameLookups, type NameRecords} from '../../server/names/lookups.ts';
import type {Registry} from '../../server/registry/registry.ts';
import type {Settings} from '../../server/settings/definitions.ts';
import {readTarget} from '../query-target.ts';

interface TrackedTarget {
  /** `HOST:PORT`, in its one spelling. */
  address: string;
  /** The key of its server. That of a name holds no address, since the name may move. */
  endpoint: string;
  host: string;
  isName: boolean;
  port: number;
}

interface TrackRequest extends TrackedTarget {
  game: string | undefined;
  chooseProtocol: (target: QueryTarget) => Promise<QueryProtocol>;
}

export function readTrackedTarget(written: string): TrackedTarget {
  const {host: typed, port} = readTarget(written);
  const ip = normalizeIP(typed.toLowerCase() === 'localhost' ? '127.0.0.1' : typed);
  const host = ip ?? readName(typed);
  const address = formatEndpoint(host, port);
  return {address, endpoint: ip ? address : `tracked/${serverId(address)}`, host, isName: !ip, port};
}

function readName(typed: string): string {
  const {value, problems} = readHeartbeatField('Hostname', STATUS_FIELDS.Hostname, typed).plain;
  if (typeof value === 'string' && problems.length === 0) return value;
  throw new MusterError(
    'bad_host',
    `${quote(typed)} is neither an IP address nor a full DNS name such as play.example.com`,
  );
}

export function targetOfTracked({nameClaim, listing: {IP = '', SQPPort = 0}}: Server): string {
  return formatEndpoint(nameClaim?.hostname ?? IP, SQPPort);
}

/** Hands the server to an intake, so that the master's rules and bans apply. Gives the protocol that it is asked in. */
export async function addTracked(
  registry: Registry,
  settings: Settings,
  {address, endpoint, host, isName, port, game, chooseProtocol}: TrackRequest,
): Promise<QueryProtocol> {
  const bans = [
    ...readBans(join(settings.home, BANS_FILE)),
    ...(await readStoredBans(registry.moderationSession)),
  ];
  const access = {whitelist: new Whitelist([]), bans: new BanList(bans)};
  const countryOf = await openCountries(settings.server.geoipFile);
  const admission = new Admission(
    settings.server,
    access,
    countryOf,
    await registry.salt(),
    new Games(settings),
  );
  const lookups = new NameLookups(settings.server);
  const intake = new Intake(admission, registry, lookups);

  const records = isName ? await lookups.lookUp(host) : undefined;
  const sender = intake.sender(records ? addressOfName(host, records, admission) : host);
  const protocol = await chooseProtocol({host: sender.ip, port, hostname: host});
  const body = {Port: port, SQPPort: port, QueryProtocol: protocol, Name: address, Game: game};
  const id = serverId(address);
  const known: Known = {
    endpoint,
    id,
    // It takes no place from the servers that post from its address.
    site: id,
    network: id,
    lifetime: 'tracked',
    isDescribedByAnswers: true,
    nameClaim: isName ? {hostname: host, ownerId: id} : undefined,
  };
  await intake.takeStatus(sender, readHeartbeat(body, {mend: true}) as StatusHeartbeat, known, records);
  return protocol;
}

/** If no address is allowed, this gives one all the same, so that the intake can say why it is refused. */
function addressOfName(name: string, {ipv4, ipv6}: NameRecords, admission: Admission): string {
  const addresses = [...(ipv4 ?? []), ...(ipv6 ?? [])];
  const address = addresses.find((ip) => !admission.forbiddenRange(ip)) ?? addresses[0];
  if (address !== undefined) return address;
  const problem =
    ipv4 && ipv6
      ? `${name} has no address in DNS`
      : `DNS gave no answer for ${name}; check [SERVER] dnsServers`;
  throw new MusterError('unknown_host', problem);
}
