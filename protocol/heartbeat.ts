import {messageOf} from '../common/errors.ts';
import {isObject} from '../common/is-object.ts';
import {nearestName} from '../common/nearest-name.ts';
import {parseBBCode} from './bb-code.ts';
import {invalidField, readFieldValue} from './field-values.ts';
import {
  HEARTBEAT_FIELDS,
  type HeartbeatBody,
  IGNORED_FIELDS,
  isOverFull,
  type ListedFields,
  MAX_CUSTOM_BYTES,
  STATUS_FIELDS,
} from './fields.ts';
import {defaultQueryPort} from './query-protocols.ts';
import {parseJson} from './json.ts';
import {Refusal, type Warning} from './reply.ts';
import {hasVisibleText, quote} from './text.ts';

/** A valid heartbeat of a running server. */
export interface StatusHeartbeat {
  event: 'timed' | 'mapLoad' | 'mapEnd';
  /** Always in one order, so that equal statuses give equal JSON. */
  fields: ListedFields;
  details: Record<string, unknown> | undefined;
  apiKey: string | undefined;
  secret: string | undefined;
  warnings: Warning[];
}

export interface ShutdownHeartbeat {
  event: 'shutdown';
  port: number;
  secret: string | undefined;
}

export type Heartbeat = StatusHeartbeat | ShutdownHeartbeat;

const utf8 = new TextDecoder('utf-8', {fatal: true});
const schemas = Object.entries(HEARTBEAT_FIELDS);
const fieldNames = [...Object.keys(HEARTBEAT_FIELDS), ...IGNORED_FIELDS];
const positions = new Map(
  fieldNames.flatMap((name, at) => [[name, at] as const, [name.toLowerCase(), at] as const]),
);
const statusFieldCount = Object.keys(STATUS_FIELDS).length;

/** Reads a request body. Throws a `Refusal` that names the cause. */
export function parseHeartbeat(body: Uint8Array): Heartbeat {
  return readHeartbeat(parseJsonBody(body));
}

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

/** Checks a parsed body against every rule, and fills in the defaults. */
export function readHeartbeat(body: unknown): Heartbeat {
  const written = inTableOrder(body);
  const fields: Partial<ListedFields> & Record<string, unknown> = {
    Port: undefined,
    SQPPort: undefined,
    QueryProtocol: 'ping',
  };
  const others: Partial<HeartbeatBody> & Record<string, unknown> = {};
  schemas.forEach(([name, schema], at) => {
    const raw = written[at];
    const trims = typeof raw === 'string' && (name === 'Name' || name === 'APIKey');
    const value = readFieldValue(name, schema, trims ? raw.trim() : raw);
    if (value !== undefined) (at < statusFieldCount ? fields : others)[name] = value;
  });

  if (fields.Port === undefined) throw invalidField('Port', 'is required, as a whole number from 1 to 65535');
  if (others.Event === 'shutdown') return {event: 'shutdown', port: fields.Port, secret: others.Secret};
  if (!hasVisibleText(fields.Name ?? ''))
    throw invalidField('Name', 'is required, and must hold something visible');
  if (fields.Description?.includes('[')) checkDescription(fields.Description);
  if (fields.Custom) checkCustomSize(fields.Custom);
  fields.SQPPort ??= defaultQueryPort(fields.QueryProtocol ?? 'ping', fields.Port);

  const warnings: Warning[] = [];
  if (isOverFull(fields)) {
    const message = `Players (${fields.Players}) is above MaxPlayers, so it is listed as ${fields.MaxPlayers}.`;
    warnings.push({code: 'players_over_max', message});
    fields.Players = fields.MaxPlayers;
  }
  const {Event: event = 'timed', Details: details, APIKey: apiKey, Secret: secret} = others;
  return {event, fields: fields as ListedFields, details, apiKey, secret, warnings};
}

function inTableOrder(body: unknown): unknown[] {
  if (!isObject(body)) throw new Refusal('invalid_json', 'The body must be one JSON object.');
  const values = new Array<unknown>(fieldNames.length);
  const spellings = new Array<string | undefined>(fieldNames.length);
  for (const key of Object.keys(body)) {
    const at = positions.get(key) ?? positions.get(key.trim().toLowerCase());
    if (at === undefined) {
      const nearest = nearestName(key, Object.keys(HEARTBEAT_FIELDS));
      throw new Refusal('unknown_field', `Unknown field ${quote(key)}. The nearest known one is ${nearest}.`);
    }
    const earlier = spellings[at];
    if (earlier !== undefined) {
      throw invalidField(fieldNames[at] ?? key, `is given twice, as ${quote(earlier)} and as ${quote(key)}`);
    }
    spellings[at] = key;
    values[at] = body[key];
  }
  return values;
}

function checkDescription(description: string): void {
  try {
    parseBBCode(description);
  } catch (error) {
    throw invalidField('Description', `is not valid BB-Code: ${messageOf(error)}`);
  }
}

function checkCustomSize(custom: object): void {
  const bytes = Buffer.byteLength(JSON.stringify(custom));
  if (bytes > MAX_CUSTOM_BYTES) {
    throw invalidField(
      'Custom',
      `takes ${bytes} bytes, and the limit is ${MAX_CUSTOM_BYTES}; put bulky data in Details`,
    );
  }
}
