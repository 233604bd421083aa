// The moderators' part of docs/openapi.json.
import {AUDIT_ACTIONS, AUDIT_PAGE_SIZE, MAX_REASON_LENGTH, SUSPICIONS} from '../protocol/admin.ts';
import {TARGET_FORMS} from '../server/access/ban-targets.ts';
import {arrayOf, integer, json, object, ref, string} from './openapi-terms.ts';

const text = (description) => ({...string, description});
const time = {...string, format: 'date-time'};
const query = (name, schema, description) => ({name, in: 'query', schema, description});
const refusal = (description) => json(description, ref('Refusal'));
const listOf = (member, schema) => object({[member]: arrayOf(ref(schema))});

const ban = {
  target: text(`It is ${TARGET_FORMS}.`),
  reason: {...text('The banned server is told this.'), maxLength: MAX_REASON_LENGTH},
  until: {...time, description: 'Without it, the ban never ends.'},
};
const selection = {
  total: integer,
  official: integer,
  servers: arrayOf(ref('AdminServer'), 'Most players first.'),
};

export const SECURITY_SCHEMES = {
  moderator: {type: 'http', scheme: 'bearer', description: 'The token that muster admin add prints.'},
};

export const ADMIN_SCHEMAS = {
  AdminServer: object(
    {
      entry: ref('Entry'),
      address: text('Where it posts from, even if the list hides that.'),
      port: integer,
      range: text('The /24 or /48 around the address.'),
      hostname: string,
      lifetime: text('The rule that keeps it listed, such as timed, event, tracked or copy.'),
      isListed: {type: 'boolean', description: 'False if it is off the list but still remembered.'},
      postedPlayers: integer,
      key: text('The label or fingerprint of the key that it posted.'),
    },
    ['entry', 'lifetime', 'isListed'],
  ),
  SuspectGroup: object(
    {suspicion: {...string, enum: SUSPICIONS}, shared: text('Their name or range.'), ...selection},
    ['suspicion', ...Object.keys(selection)],
  ),
  Ban: object(
    {
      id: {...integer, description: 'Absent for a ban of bans.json.'},
      ...ban,
      moderator: string,
      addedAt: time,
    },
    ['target'],
  ),
  Key: object({fingerprint: string, label: string, lastUsed: time}, ['fingerprint']),
  AuditEntry: object(
    {
      id: integer,
      at: time,
      moderator: text('Absent for what the operator did.'),
      address: text("Where the moderator's request came from."),
      action: {...string, enum: AUDIT_ACTIONS},
      ...ban,
      target: text("A ban's target, or a moderator's name."),
      hits: {...integer, description: 'How many servers a ban hit.'},
      names: arrayOf(string, 'The names of the first few of those.'),
    },
    ['id', 'at', 'action'],
  ),
};

function operation(operationId, summary, responses, rest = {}) {
  const refusals = {
    400: refusal('A parameter or the body is wrong.'),
    401: refusal("There is no token, or it is no moderator's."),
    404: refusal('The master has no moderator, or there is no such thing.'),
    429: refusal('Too many wrong tokens were tried, or this token acts too often.'),
  };
  return {operationId, summary, security: [{moderator: []}], ...rest, responses: {...responses, ...refusals}};
}

export const ADMIN_PATHS = {
  '/admin/api/sign-in': {
    post: operation('signIn', 'Check a token, and note that in the audit log. No other request needs this', {
      200: json("The token's moderator.", object({moderator: string})),
    }),
  },
  '/admin/api/servers': {
    get: operation(
      'findServers',
      'Every server, unlisted ones and hidden addresses included',
      {200: json('The counts are of all that match, whatever the limit.', object(selection))},
      {
        parameters: [
          query('search', string, 'Words to find in the texts, the ID or the address.'),
          query('target', string, 'Only the servers that a ban of this target would hit.'),
          query('limit', integer, 'The most servers to describe.'),
        ],
      },
    ),
  },
  '/admin/api/suspects': {
    get: operation('getSuspects', 'Servers that are worth a look', {
      200: json('Each group describes its first servers.', listOf('suspects', 'SuspectGroup')),
    }),
  },
  '/admin/api/bans': {
    get: operation('getBans', 'The bans in force', {200: json('The bans.', listOf('bans', 'Ban'))}),
    post: operation(
      'ban',
      "Ban a target, in place of any moderator's earlier ban of it",
      {201: json('The ban.', ref('Ban')), 409: refusal('There are too many bans.')},
      {
        requestBody: {
          ...json('The ban.', {...object(ban, ['target']), additionalProperties: false}),
          required: true,
        },
      },
    ),
  },
  '/admin/api/bans/{id}': {
    delete: operation(
      'liftBan',
      'Lift a ban',
      {204: {description: 'Lifted.'}},
      {parameters: [{name: 'id', in: 'path', required: true, schema: integer}]},
    ),
  },
  '/admin/api/keys': {
    get: operation('getKeys', 'Whose each key is, and when it was last used', {
      200: json('The keys themselves are never given.', listOf('keys', 'Key')),
    }),
  },
  '/admin/api/audit': {
    get: operation(
      'getAudit',
      'Who did what, and when',
      {200: json(`At most ${AUDIT_PAGE_SIZE} entries, newest first.`, listOf('entries', 'AuditEntry'))},
      {parameters: [query('before', integer, 'Only entries with a lower id.')]},
    ),
  },
};
