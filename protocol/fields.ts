import {QUERY_PROTOCOLS, type QueryProtocol} from './query-protocols.ts';

/** The subset of JSON Schema that our fields use. Lengths count Unicode code points. */
export type FieldSchema = {description: string} & (
  | {type: 'integer'; minimum: number; maximum: number}
  | {type: 'boolean'}
  | ({type: 'string'; enum?: readonly string[]} & TextSchema)
  | {type: 'array'; maxItems: number; items: {type: 'string'; maxLength: number}}
  | {type: 'object'}
);

export interface TextSchema {
  minLength?: number;
  maxLength?: number;
  writeOnly?: boolean;
  pattern?: string;
  /** What a text that breaks the pattern is compared with, in the refusal. */
  examples?: readonly string[];
}

type ValueOf<Schema> = Schema extends {enum: readonly (infer Choice)[]}
  ? Choice
  : Schema extends {type: keyof ValueTypes}
    ? ValueTypes[Schema['type']]
    : never;

interface ValueTypes {
  integer: number;
  boolean: boolean;
  string: string;
  array: string[];
  object: Record<string, unknown>;
}

/** The object that a table of fields describes, with every field optional. */
type ValuesOf<Table> = {-readonly [Name in keyof Table]?: ValueOf<Table[Name]>};

export const MAX_HEARTBEAT_BYTES = 16 * 1024;
export const MAX_CUSTOM_BYTES = 1024;
export const MAX_OBJECT_DEPTH = 4;

const port = {type: 'integer', minimum: 1, maximum: 65_535} as const;
const count = {type: 'integer', minimum: 0, maximum: 65_535} as const;
const label = {type: 'string', maxLength: 64} as const;

/** What a server says of itself, and the list repeats. */
export const STATUS_FIELDS = {
  Port: {...port, description: 'Where players connect.'},
  SQPPort: {...port, description: 'The query port: by default 7980 for ping, and Port for the others.'},
  QueryProtocol: {
    type: 'string',
    enum: QUERY_PROTOCOLS,
    description: 'How to ask the server. Default: ping.',
  },
  QueryWebSocketPort: {...port, description: 'Where a web page can ask over DQP.'},
  Hostname: {
    type: 'string',
    maxLength: 253,
    pattern: '^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?[.])+[a-z]([a-z0-9-]{0,61}[a-z0-9])?$',
    examples: ['play.example.com'],
    description:
      "A DNS name that players connect to. It is published once it resolves to the sender, the post has a whitelisted APIKey, or the TXT record _muster.<name> holds the server's ID.",
  },
  JoinUrl: {
    type: 'string',
    maxLength: 512,
    pattern: '^[A-Za-z][A-Za-z0-9+.-]*:[^ <>"]+$',
    examples: ['wss://play.example.com/room', 'steam://joinlobby/480/1'],
    description: 'How to join, where an address is not enough. The master never contacts it.',
  },
  HideAddress: {
    type: 'boolean',
    description: 'With JoinUrl: no address or port is published, and Port is optional.',
  },
  Room: {...label, description: 'Tells apart the matches that share an address and Port.'},
  Unlisted: {
    type: 'boolean',
    description: 'Keeps the server out of the list. Players find it by its join code.',
  },
  Name: {type: 'string', minLength: 1, maxLength: 128, description: 'Trimmed; must hold something visible.'},
  Game: {...label, description: 'Which game this is.'},
  Version: {...label, description: "The game's version."},
  Map: {...label, description: 'The current map.'},
  Mode: {...label, description: 'The current game mode.'},
  Region: {...label, description: 'Where the server is, in your own words.'},
  Players: {...count, description: 'People in the game, without bots.'},
  MaxPlayers: {...count, description: 'Slots.'},
  Bots: {...count, description: 'Bots in the game.'},
  KeepCounts: {type: 'boolean', description: "The server's answers to queries do not replace these counts."},
  PlayersLastRound: {...count, description: 'People in the last round.'},
  HasPassword: {type: 'boolean', description: 'Whether joining needs a password.'},
  Description: {type: 'string', maxLength: 2048, description: 'BB-Code.'},
  Tags: {type: 'array', maxItems: 32, items: {type: 'string', maxLength: 32}, description: 'Free labels.'},
  Custom: {type: 'object', description: "The game's own data to filter on: at most 4 levels and 1 KiB."},
} as const satisfies Record<string, FieldSchema>;

export const HEARTBEAT_FIELDS = {
  ...STATUS_FIELDS,
  Event: {
    type: 'string',
    enum: ['mapLoad', 'mapEnd', 'shutdown'],
    description: 'Absent on a timed heartbeat.',
  },
  Details: {type: 'object', description: 'Bulky data, published on its own: at most 4 levels.'},
  APIKey: {
    type: 'string',
    writeOnly: true,
    description: "A key in the master's whitelist makes the server official.",
  },
  Secret: {
    type: 'string',
    minLength: 16,
    maxLength: 128,
    writeOnly: true,
    description: 'Keeps one ID across addresses.',
  },
} as const satisfies Record<string, FieldSchema>;

/** The short texts that many servers share, and that players filter on. */
export const LABEL_NAMES: readonly string[] = ['Game', 'Version', 'Map', 'Mode', 'Region'];

/** Accepted in a heartbeat and ignored: the master derives them. */
export const IGNORED_FIELDS = ['IP', 'ID', 'LastSeen', 'IsOfficial', 'Host'] as const;

/** A heartbeat as a game sends it. */
export type HeartbeatBody = ValuesOf<typeof HEARTBEAT_FIELDS>;

/** A server's own fields, with the defaults filled in. Only with `HideAddress` can the ports be absent. */
export type ListedFields = ValuesOf<typeof STATUS_FIELDS> & {
  QueryProtocol: QueryProtocol;
  Name: string;
};

export type Counts = Pick<ListedFields, 'Players' | 'MaxPlayers' | 'Bots'>;

/** Reserved slots can put `Players` above `MaxPlayers`; the list shows such a server as full. */
export function isOverFull({Players = 0, MaxPlayers = 0}: Counts): boolean {
  return MaxPlayers > 0 && Players > MaxPlayers;
}
