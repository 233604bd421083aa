// Makes docs/openapi.json from the tables in protocol/ that the master validates with: npm run openapi
import {readFileSync, writeFileSync} from 'node:fs';
import {fileURLToPath} from 'node:url';
import {MAX_BATCH_SIZE} from '../protocol/batch.ts';
import {WINDOW_SECONDS} from '../protocol/changes.ts';
import {HEARTBEAT_FIELDS, IGNORED_FIELDS, MAX_HEARTBEAT_BYTES} from '../protocol/fields.ts';
import {GAMES_FILE, gameUrl} from '../protocol/games.ts';
import {MEND_PARAMETER} from '../protocol/heartbeat.ts';
import {
  ADDRESS_FIELDS,
  CHECK_STATUSES,
  ENTRY_FIELDS,
  MAX_MASTERS,
  REQUIRED_ENTRY_FIELDS,
  SERVER_ID_PATTERN,
} from '../protocol/list.ts';
import {changeFile, detailsFile, LIST_FILE} from '../protocol/published.ts';
import {OWN_URL_HEADER, REFUSAL_STATUS, WARNING_CODES} from '../protocol/reply.ts';
import {DEPARTURE_REASONS, STATUS_FOLDER} from '../protocol/server-history.ts';
import {ADMIN_PATHS, ADMIN_SCHEMAS, SECURITY_SCHEMES} from './openapi-admin.ts';
import {arrayOf, integer, json, object, ref, string} from './openapi-terms.ts';

export const OPENAPI_PATH = fileURLToPath(new URL('../docs/openapi.json', import.meta.url));

/** These come from other endpoints, never from a heartbeat. */
const OTHER_REFUSALS = [
  'unauthorized',
  'wrong_master_key',
  'too_many_masters',
  'not_found',
  'method_not_allowed',
];

const revision = {type: 'integer', format: 'int64'};
const id = {...ENTRY_FIELDS.ID, pattern: `^${SERVER_ID_PATTERN}$`};
const mapValues = (table, change) =>
  Object.fromEntries(Object.entries(table).map(([name, value]) => [name, change(value)]));
const tableOf = (names, value) => Object.fromEntries(names.map((name) => [name, value]));

const masters = {...arrayOf(string, 'The base URLs of the live masters.'), maxItems: MAX_MASTERS};
const header = {
  Epoch: {...string, description: 'Changes when the database is made anew.'},
  Revision: {...revision, description: 'Rises when something changed that a player would notice.'},
  GeneratedAt: {...string, format: 'date-time'},
  Masters: masters,
};
const {IP, Port, SQPPort, SQPStatus, IsOfficial, DetailsRevision} = ENTRY_FIELDS;
const entry = {
  ...ENTRY_FIELDS,
  ID: id,
  DetailsRevision: {...DetailsRevision, ...revision},
  Addresses: arrayOf(
    object({IP, Port, SQPPort, SQPStatus, IsOfficial}, [...ADDRESS_FIELDS, 'SQPStatus']),
    'Every address of a server that has several, the best first.',
  ),
};
const alive = object({alive: {type: 'boolean'}});

const schemas = {
  Heartbeat: {
    ...object(
      {...HEARTBEAT_FIELDS, ...tableOf(IGNORED_FIELDS, {description: 'Ignored: the master derives it.'})},
      [],
    ),
    description:
      `At most ${MAX_HEARTBEAT_BYTES} bytes. Port is required unless HideAddress is set, and Name unless Event is shutdown. The master also reads names ` +
      'in any case, numbers in strings, and null or an empty value as absent.',
    additionalProperties: false,
    if: object({Event: {const: 'shutdown'}}),
    else: {required: ['Name']},
  },
  Success: object(
    {
      status: {...string, enum: ['success']},
      masters,
      joinCode: {...string, description: 'The code of an Unlisted server on this master.'},
      warnings: arrayOf(object({code: {...string, enum: WARNING_CODES}, message: string})),
    },
    ['status'],
  ),
  Refusal: object({
    status: {...string, enum: ['error']},
    code: {...string, enum: Object.keys(REFUSAL_STATUS)},
    message: string,
  }),
  BatchReply: object({
    status: {...string, enum: ['success']},
    results: arrayOf(
      {anyOf: [ref('Success'), {allOf: [ref('Refusal'), object({retryAfterSeconds: integer}, [])]}]},
      "Each heartbeat's own reply or refusal, in their order.",
    ),
  }),
  Entry: {
    ...object(entry, REQUIRED_ENTRY_FIELDS),
    if: object({HideAddress: {const: true}}),
    else: {required: ADDRESS_FIELDS},
  },
  EntryPatch: {
    ...object(
      {...mapValues(entry, (field) => (field.enum ? field : {...field, type: [field.type, 'null']})), ID: id},
      ['ID'],
    ),
    description: 'The fields of one entry that changed; null removes a field.',
  },
  List: object({...header, Servers: arrayOf(ref('Entry'))}),
  Changes: object({
    ...header,
    Since: {...revision, description: 'The oldest revision that this file brings up to Revision.'},
    Wider: arrayOf(object({Seconds: integer, Since: revision}), 'The wider windows, narrowest first.'),
    Servers: arrayOf(ref('Entry'), 'Whole entries, each of which replaces any entry with its ID.'),
    Changed: arrayOf(ref('EntryPatch')),
    Removed: arrayOf(id, 'The IDs that left the list.'),
  }),
  ServerHistory: object(
    {
      GeneratedAt: {...string, format: 'date-time'},
      IsListed: {type: 'boolean'},
      Entry: ref('Entry'),
      LastSeen: {
        ...string,
        format: 'date-time',
        description: 'When it last posted or was known to be online.',
      },
      Reason: {...string, enum: DEPARTURE_REASONS, description: 'Why it left, if it is not listed.'},
      ...tableOf(['Day', 'Week', 'Month'], ref('HistoryPeriod')),
    },
    ['GeneratedAt', 'IsListed', 'Entry', 'LastSeen', 'Day', 'Week', 'Month'],
  ),
  HistoryPeriod: object(
    {
      Uptime: {type: 'number', minimum: 0, maximum: 1, description: 'The share of the watched time online.'},
      ...tableOf(['WatchedSeconds', 'PeakPlayers', 'StepSeconds'], integer),
      Samples: arrayOf(
        {...arrayOf({...integer, format: 'int64'}), minItems: 2, maxItems: 2},
        'The start in Unix seconds, and the most players, of each step in which the server was online.',
      ),
    },
    ['WatchedSeconds', 'PeakPlayers', 'StepSeconds', 'Samples'],
  ),
  Games: object({
    Games: arrayOf(
      object({
        Name: string,
        Names: arrayOf(string),
        Title: string,
        JoinUrl: string,
        JoinSchemes: arrayOf(string),
      }),
    ),
  }),
  Health: object(
    {
      status: {...string, enum: ['ok', 'degraded']},
      uptimeSeconds: integer,
      servers: object(tableOf(['total', ...CHECK_STATUSES], integer)),
      ...tableOf(['database', 'publisher'], alive),
      checker: object(
        {...alive.properties, cutOff: arrayOf(string, 'The IP families that a checker cannot reach.')},
        ['alive'],
      ),
      whitelist: object({keys: integer, loadedAt: {...string, format: 'date-time'}}),
      clientAddress: {...string, description: 'The address that a heartbeat from this client would list.'},
    },
    ['status'],
  ),
};

function heartbeatRefusals() {
  const codes = Object.keys(REFUSAL_STATUS).filter((code) => !OTHER_REFUSALS.includes(code));
  const byStatus = Object.groupBy(codes, (code) => REFUSAL_STATUS[code]);
  const retryAfter = {'Retry-After': {description: 'Seconds to wait.', schema: integer}};
  return mapValues(byStatus, (group) => ({
    ...json(group.join(', '), ref('Refusal')),
    headers: [429, 503].includes(REFUSAL_STATUS[group[0]]) ? retryAfter : undefined,
  }));
}

function publishedFile(operationId, summary, schema, parameter) {
  const responses = {
    200: json(summary, schema),
    304: {description: 'Not changed since the ETag in If-None-Match.'},
    404: json('There is no such file.', ref('Refusal')),
  };
  return {
    get: {
      operationId,
      summary,
      parameters: parameter && [{...parameter, in: 'path', required: true}],
      responses,
    },
  };
}

function statusFile(operationId, summary, found, unknown) {
  const responses = {
    200: {description: summary, content: found},
    404: {description: 'The server is unknown, unlisted or forgotten.', content: unknown},
    429: json('Too many different servers were asked for.', ref('Refusal')),
    503: json('The database is down, or the master is busy.', ref('Refusal')),
  };
  const parameters = [{name: 'id', in: 'path', required: true, schema: id}];
  return {get: {operationId, summary, parameters, responses}};
}

export function renderOpenApi() {
  const {version} = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
  const ownUrl = {description: 'Beside masters: which of them is answering.', schema: string};
  const mend = {name: 'mend', in: 'query', schema: MEND_PARAMETER};
  const image = {'image/svg+xml': {schema: string}};
  const paths = {
    '/heartbeat': {
      post: {
        operationId: 'postHeartbeat',
        summary: 'List, refresh or remove the server at this address and Port',
        parameters: [mend],
        requestBody: {...json('The whole status.', ref('Heartbeat')), required: true},
        responses: {
          200: {...json('Stored.', ref('Success')), headers: {[OWN_URL_HEADER]: ownUrl}},
          ...heartbeatRefusals(),
        },
      },
    },
    '/heartbeats': {
      post: {
        operationId: 'postHeartbeats',
        summary: 'Post for several servers at this address, as one post against the rate limit',
        parameters: [mend],
        requestBody: {
          ...json('The heartbeats.', {...arrayOf(ref('Heartbeat')), maxItems: MAX_BATCH_SIZE}),
          required: true,
        },
        responses: {
          200: {
            ...json('Each heartbeat was stored or refused.', ref('BatchReply')),
            headers: {[OWN_URL_HEADER]: ownUrl},
          },
          ...heartbeatRefusals(),
        },
      },
    },
    [`/${LIST_FILE}`]: publishedFile('getList', 'Every registered server', ref('List')),
    [`/${changeFile('{seconds}')}`]: publishedFile('getChanges', 'What changed lately', ref('Changes'), {
      name: 'seconds',
      schema: {...integer, enum: WINDOW_SECONDS},
    }),
    [`/${detailsFile('{id}')}`]: publishedFile(
      'getDetails',
      "One server's Details",
      {type: 'object'},
      {name: 'id', schema: id},
    ),
    [`/${STATUS_FOLDER}/{id}.json`]: statusFile(
      'getStatus',
      "One server's entry and history",
      {'application/json': {schema: ref('ServerHistory')}},
      {'application/json': {schema: ref('Refusal')}},
    ),
    [`/${STATUS_FOLDER}/{id}.svg`]: statusFile('getBadge', "One server's badge", image, image),
    [`/${GAMES_FILE}`]: publishedFile('getGames', 'The games that have a URL of their own', ref('Games')),
    '/join/{code}': {
      get: {
        operationId: 'join',
        summary: 'The entry of an Unlisted server',
        parameters: [{name: 'code', in: 'path', required: true, schema: string}],
        responses: {
          200: json('The server.', ref('Entry')),
          404: json('No server has this code.', ref('Refusal')),
          429: json('Too many wrong codes were tried.', ref('Refusal')),
        },
      },
    },
    '/health': {
      get: {
        operationId: 'getHealth',
        summary: "The master's own state",
        responses: {
          200: json('It takes heartbeats.', ref('Health')),
          503: json('It cannot take heartbeats.', {anyOf: [ref('Health'), ref('Refusal')]}),
        },
      },
    },
    ...ADMIN_PATHS,
  };
  const components = {schemas: {...schemas, ...ADMIN_SCHEMAS}, securitySchemes: SECURITY_SCHEMES};
  const info = {
    title: 'Muster',
    version,
    description: 'What game servers, game clients and moderators ask of a master.',
  };
  const url = 'http://127.0.0.1:5001';
  const ofGame = {
    description: `One game; /${GAMES_FILE} and /admin/ are only at the root.`,
    variables: {game: {default: 'harbor'}},
  };
  const servers = [{url}, {url: gameUrl(url, '{game}'), ...ofGame}];
  return JSON.stringify({openapi: '3.1.0', info, servers, paths, components}, null, 2) + '\n';
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(OPENAPI_PATH, renderOpenApi());
