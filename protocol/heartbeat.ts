import {isObject} from '../common/is-object.ts';
import {nearestName} from '../common/nearest-name.ts';
import {
  HEARTBEAT_FIELDS,
  type HeartbeatBody,
  IGNORED_FIELDS,
  isOverFull,
  type ListedFields,
  STATUS_FIELDS,
} from './fields.ts';
import {defaultQueryPort, transportOf} from './query-protocols.ts';
import {readHeartbeatField} from './heartbeat-field.ts';
import {parseJson} from './json.ts';
import {Refusal, type Warning} from './reply.ts';
import {hasVisibleText, quote} from './text.ts';

/** A valid heartbeat of a running server. */
export interface StatusHeartbeat extends Place {
  event: 'timed' | 'mapLoad' | 'mapEnd';
  /** Always in one order, so that equal statuses give equal JSON. */
  fields: ListedFields;
  details: Record<string, unknown> | undefined;
  apiKey: string | undefined;
  warnings: Warning[];
}

/** What tells a server from the others at its address. */
export interface Place {
  port?: number | undefined;
  room?: string | undefined;
  secret?: string | undefined;
}

export interface ShutdownHeartbeat extends Place {
  event: 'shutdown';
}

export type Heartbeat = StatusHeartbeat | ShutdownHeartbeat;

interface HeartbeatOptions {
  /** Mends display text that would be refused, and says so in a `text_mended` warning. */
  mend?: boolean;
}

/** The query parameter that sets `mend`. */
export const MEND_PARAMETER = {
  type: 'boolean',
  description: 'With 1 or true, display text that would be refused is mended, with a text_mended warning.',
} as const;

/** This is more than there are fields, and keeps the reply to a body full of junk short. */
const MAX_NAMED_PROBLEMS = 32;
const MENDING_HINT = 'Post to /heartbeat?mend=1 to have the master mend such text.';

const utf8 = new TextDecoder('utf-8', {fatal: true});
const schemas = Object.entries(HEARTBEAT_FIELDS);
const fieldNames = [...Object.keys(HEARTBEAT_FIELDS), ...IGNORED_FIELDS];
const positions = new Map(
  fieldNames.flatMap((name, at) => [[name, at] as const, [name.toLowerCase(), at] as const]),
);
const statusFieldCount = Object.keys(STATUS_FIELDS).length;

export function parseJsonBody(body: Uint8Array): unknown {
  let text: string;
  try {
    text = utf8.decode(body);
  } catch {
    throw new Refusal('invalid_json', 'The body is not valid UTF-8.');
  }
  return parseJson(
    text,
    (cause) => new Refusal('invalid_json', `The body is not one JSON object: ${cause}.`),
  );
}

/** Checks a parsed body against every rule, and fills in the defaults. Throws a `Refusal` that names every problem. */
export function readHeartbeat(body: unknown, {mend = false}: HeartbeatOptions = {}): Heartbeat {
  const {written, unknown, problems} = inTableOrder(body);
  const fields: Partial<ListedFields> & Record<string, unknown> = {
    Port: undefined,
    SQPPort: undefined,
    QueryProtocol: undefined,
  };
  const others: Partial<HeartbeatBody> & Record<string, unknown> = {};
  const mendable: string[] = [];
  const refused = new Set<string>();
  schemas.forEach(([name, schema], at) => {
    if (written[at] === undefined) return;
    const {plain, mended} = readHeartbeatField(name, schema, written[at]);
    const field = mend && mended ? mended : plain;
    if (mended) mendable.push(name);
    if (field.problems.length > 0) refused.add(name);
    else if (field.value !== undefined) (at < statusFieldCount ? fields : others)[name] = field.value;
    problems.push(...field.problems);
  });

  const place = {port: fields.Port, room: fields.Room, secret: others.Secret};
  fillInDefaults(fields);
  for (const [name, need] of unmetNeeds(fields, others.Event === 'shutdown', others.Secret))
    if (!refused.has(name)) problems.push(`${name} ${need}.`);
  if (unknown.length > 0 || problems.length > 0)
    throw refusal(unknown, problems, !mend && mendable.length > 0);
  if (others.Event === 'shutdown') return {event: 'shutdown', ...place};

  const warnings: Warning[] = [];
  if (mendable.length > 0) {
    const message = `The text of ${mendable.join(', ')} was mended, since the list cannot hold it as it was sent.`;
    warnings.push({code: 'text_mended', message});
  }
  if (isOverFull(fields)) {
    const message = `Players (${fields.Players}) is above MaxPlayers, so it is listed as ${fields.MaxPlayers}.`;
    warnings.push({code: 'players_over_max', message});
    fields.Players = fields.MaxPlayers;
  }
  const {Event: event = 'timed', Details: details, APIKey: apiKey} = others;
  return {event, fields: fields as ListedFields, details, apiKey, warnings, ...place};
}

function fillInDefaults(fields: Partial<ListedFields>): void {
  // A host that hides its address is usually behind a router, where the default query port would not answer.
  fields.QueryProtocol ??= fields.HideAddress && !fields.SQPPort ? 'none' : 'ping';
  fields.SQPPort ??= fields.Port && defaultQueryPort(fields.QueryProtocol, fields.Port);
}

/** The fields that are missing, each with the rest of a sentence that says so. */
function unmetNeeds(fields: Partial<ListedFields>, isShutdown: boolean, secret?: string): [string, string][] {
  const {Port, SQPPort, QueryProtocol = '', HideAddress, JoinUrl, Name = ''} = fields;
  const needs: [string, string][] = [];
  if (!Port && !HideAddress && !(isShutdown && secret))
    needs.push(['Port', 'is required, as a whole number from 1 to 65535']);
  if (isShutdown) return needs;
  if (HideAddress && !JoinUrl) needs.push(['HideAddress', 'needs a JoinUrl, or nobody could join']);
  if (HideAddress && !SQPPort && transportOf(QueryProtocol) !== 'none')
    needs.push(['SQPPort', `or Port is required for the QueryProtocol ${QueryProtocol}`]);
  if (!hasVisibleText(Name)) needs.push(['Name', 'is required, and must hold something visible']);
  return needs;
}

/** Finds each field under whichever spelling it has, and puts its value at the field's position in the table. */
function inTableOrder(body: unknown): {written: unknown[]; unknown: string[]; problems: string[]} {
  if (!isObject(body)) throw new Refusal('invalid_json', 'The body must be one JSON object.');
  const written = new Array<unknown>(fieldNames.length);
  const spellings = new Array<string | undefined>(fieldNames.length);
  const unknown: string[] = [];
  const problems: string[] = [];
  for (const key of Object.keys(body)) {
    const at = positions.get(key) ?? positions.get(key.trim().toLowerCase());
    if (at === undefined) {
      unknown.push(key);
    } else if (spellings[at] !== undefined) {
      problems.push(`${fieldNames[at]} is given twice, as ${quote(spellings[at])} and as ${quote(key)}.`);
    } else {
      spellings[at] = key;
      written[at] = body[key];
    }
  }
  return {written, unknown, problems};
}

function refusal(unknownNames: string[], problems: string[], wouldMendingHelp: boolean): Refusal {
  const unknown = unknownNames.slice(0, MAX_NAMED_PROBLEMS).map((name) => {
    const nearest = nearestName(name, Object.keys(HEARTBEAT_FIELDS));
    return `Unknown field ${quote(name)}. The nearest known one is ${nearest}.`;
  });
  const sentences = [...unknown, ...problems].slice(0, MAX_NAMED_PROBLEMS);
  const unnamed = unknownNames.length + problems.length - sentences.length;
  if (unnamed > 0) sentences.push(`Further problems: ${unnamed}.`);
  if (wouldMendingHelp) sentences.push(MENDING_HINT);
  return new Refusal(unknown.length > 0 ? 'unknown_field' : 'invalid_field', sentences.join(' '));
}
