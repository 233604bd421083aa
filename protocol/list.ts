import {formatEndpoint} from './address.ts';
import {type FieldSchema, type ListedFields, STATUS_FIELDS} from './fields.ts';

/** From best to worst. */
export const CHECK_STATUSES = ['online', 'pending', 'offline'] as const;
export type CheckStatus = (typeof CHECK_STATUSES)[number];

/** The most masters that one list names, and that a client or a game server learns. */
export const MAX_MASTERS = 8;

export const SERVER_ID_PATTERN = '[A-Za-z0-9_-]{16}';
const SERVER_ID = new RegExp(`^${SERVER_ID_PATTERN}$`);

export function isServerId(value: unknown): value is string {
  return typeof value === 'string' && SERVER_ID.test(value);
}

export interface ListedAddress {
  IP: string;
  Port: number;
  SQPPort: number;
  SQPStatus: CheckStatus;
  /** In `Addresses`, this is present only if it is true. */
  IsOfficial?: boolean;
}

export interface ListEntry extends Omit<ListedFields, 'QueryProtocol'> {
  ID: string;
  /** This, `Port` and `SQPPort` are absent only if `HideAddress` is true. */
  IP?: string;
  SQPStatus: CheckStatus;
  /** A newer master may name a protocol that this release does not know. */
  QueryProtocol: string;
  Country?: string;
  DetailsRevision?: number;
  /** The fields that are in the server's details and not here, because its address is over a budget. */
  InDetails?: string[];
  /** Every address of a server that has several, the best first. */
  Addresses?: ListedAddress[];
  IsOfficial: boolean;
  LastSeen: string;
}

/** What `list.json` and the change files start with. */
export interface ListHeader {
  Epoch: string;
  Revision: number;
  GeneratedAt: string;
  /** The base URLs of the live masters; empty on a master that stands alone. */
  Masters: string[];
}

/** Every field of an entry but `Addresses`. */
export const ENTRY_FIELDS = {
  ID: {type: 'string', description: 'Opaque and URL-safe; the same on every master.'},
  IP: {type: 'string', description: 'The best address: online first, then IPv4.'},
  ...STATUS_FIELDS,
  Country: {type: 'string', description: 'ISO 3166-1 alpha-2, where the master has a GeoIP file.'},
  DetailsRevision: {
    type: 'integer',
    minimum: 1,
    maximum: 2 ** 48,
    description: 'Present when /servers/{ID}.json exists, and different whenever its content is.',
  },
  InDetails: {
    type: 'array',
    maxItems: 32,
    items: {type: 'string', maxLength: 32},
    description:
      "The fields that are in the server's details and not here, because its address is over a budget.",
  },
  IsOfficial: {type: 'boolean', description: 'Whether the server posted a whitelisted APIKey.'},
  SQPStatus: {type: 'string', enum: CHECK_STATUSES, description: "The checker's verdict."},
  LastSeen: {type: 'string', description: 'When the server last posted, in UTC.'},
} as const satisfies Record<string, FieldSchema>;

export const REQUIRED_ENTRY_FIELDS = [
  'ID',
  'QueryProtocol',
  'Name',
  'IsOfficial',
  'SQPStatus',
  'LastSeen',
] as const;

/** An entry must have these too, unless it has `HideAddress`. */
export const ADDRESS_FIELDS = ['IP', 'Port', 'SQPPort'] as const;

/** Every address of an entry, the best first. One that hides its address has none. */
export function addressesOf({Addresses, IP, Port, SQPPort, SQPStatus}: ListEntry): ListedAddress[] {
  return Addresses ?? (IP && Port && SQPPort ? [{IP, Port, SQPPort, SQPStatus}] : []);
}

/** Where players connect, as one text: the host name or address with the port, or else the `JoinUrl`. */
export function describeAddress({Hostname, IP, Port, JoinUrl = ''}: ListEntry): string {
  return IP && Port ? formatEndpoint(Hostname ?? IP, Port) : JoinUrl;
}

/** `2027-01-05T07:40:12Z` */
export function formatTime(unixMs: number): string {
  return `${new Date(unixMs).toISOString().slice(0, 19)}Z`;
}
