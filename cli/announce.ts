import {MusterError} from '../common/errors.ts';
import {isObject} from '../common/is-object.ts';
import {HEARTBEAT_FIELDS, type HeartbeatBody} from '../protocol/fields.ts';
import {readHeartbeat} from '../protocol/heartbeat.ts';
import {type Problem, type AnnouncerOptions, readOptions} from '../sdk/announcer/options.ts';
import {isAccepted, postHeartbeat, type PostOutcome, problemsOf} from '../sdk/announcer/post.ts';
import {routesTo} from '../sdk/announcer/routes.ts';
import {KnownMasters} from '../sdk/list/known-masters.ts';
import {badFile, parseJsonFile, readTextFile} from '../server/text-file.ts';
import {printJson} from './print-json.ts';

const FIELD_OF_FLAG = {
  event: 'Event',
  apiKey: 'APIKey',
  secret: 'Secret',
  port: 'Port',
  name: 'Name',
  protocol: 'QueryProtocol',
  queryPort: 'SQPPort',
  game: 'Game',
  map: 'Map',
  mode: 'Mode',
  region: 'Region',
  gameVersion: 'Version',
  players: 'Players',
  maxPlayers: 'MaxPlayers',
  bots: 'Bots',
  hasPassword: 'HasPassword',
  description: 'Description',
  tag: 'Tags',
  hostname: 'Hostname',
  joinUrl: 'JoinUrl',
  hideAddress: 'HideAddress',
  room: 'Room',
  unlisted: 'Unlisted',
} as const satisfies Record<string, keyof HeartbeatBody>;

export interface AnnounceOptions extends Partial<Record<keyof typeof FIELD_OF_FLAG, unknown>> {
  master: string[];
  query?: string;
  gamedig?: string;
  encoding?: string;
  interval: number;
  address?: string;
  status?: string;
  json?: boolean;
}

interface Report {
  master: string;
  accepted: boolean;
  joinCode: string | undefined;
  problems: Problem[];
}

export async function announce(options: AnnounceOptions): Promise<void> {
  const {query, gamedig, encoding, interval, address, json} = options;
  const masters = new KnownMasters(options.master).configured;
  const {timeoutMs} = readOptions({masters, address});
  const stated = readStated(options);
  if (query !== undefined) {
    const {relay} = await import('./relay.ts');
    return relay({query, gamedig, encoding, intervalMs: interval * 1000, stated, masters, address, json});
  }
  if (gamedig !== undefined || encoding !== undefined)
    throw new MusterError(
      'invalid_option',
      '--gamedig and --encoding need --query, which names the server to ask.',
    );

  const body = {Event: 'mapLoad', ...stated} as HeartbeatBody;
  // A master tells the servers of one address apart by their Port or, if they have none, by their Secret.
  if (stated.Port === undefined && stated.Secret === undefined)
    throw stated.HideAddress
      ? new MusterError(
          'invalid_option',
          '--hide-address needs --port or --secret, to tell this server from its neighbours.',
        )
      : missing('port');
  // Whether a name is needed depends on the event, so a misspelt event is reported first.
  const {event} = readHeartbeat({...body, Name: stated.Name ?? 'unnamed'}, {mend: true});
  if (stated.Name === undefined && event !== 'shutdown') throw missing('name');
  const reports = await Promise.all(masters.map((master) => postOnce(master, body, {address, timeoutMs})));
  if (!reports.some(({accepted}) => accepted)) process.exitCode = 1;
  if (json) return printJson(reports);
  for (const {master, accepted, joinCode, problems} of reports) {
    if (accepted) console.log(`Posted to ${master}`);
    if (joinCode) console.log(`Join code: ${joinCode}`);
    for (const {message} of problems) console.error(`muster: ${master}: ${message}`);
  }
}

function missing(flag: keyof typeof FIELD_OF_FLAG): MusterError {
  const message = `--${flag} is required, unless --query or a --status file gives ${FIELD_OF_FLAG[flag]}.`;
  return new MusterError('invalid_option', message);
}

/** The fields of the status file and of the flags, under their usual spellings. */
function readStated(options: AnnounceOptions): Record<string, unknown> {
  const stated = options.status === undefined ? {} : readStatusFile(options.status);
  for (const [flag, field] of Object.entries(FIELD_OF_FLAG)) {
    const value = options[flag as keyof typeof FIELD_OF_FLAG];
    if (value !== undefined && value !== '') stated[field] = value;
  }
  return stated;
}

function readStatusFile(path: string): Record<string, unknown> {
  const text = readTextFile(path);
  if (text === undefined) throw badFile(path, 'there is no such file');
  const fields = parseJsonFile(path, text);
  if (!isObject(fields)) throw badFile(path, 'it must hold a JSON object');
  const usual = (name: string): string =>
    Object.keys(HEARTBEAT_FIELDS).find((known) => known.toLowerCase() === name.toLowerCase()) ?? name;
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [usual(name), value]));
}

async function postOnce(
  master: string,
  body: HeartbeatBody,
  {address, timeoutMs}: Pick<AnnouncerOptions, 'address'> & {timeoutMs: number},
): Promise<Report> {
  const routes = routesTo(master, address);
  if (routes.length === 0)
    throw new MusterError('invalid_option', `${master} cannot be reached from ${address}.`);
  const outcomes: PostOutcome[] = [];
  for (const route of routes) {
    outcomes.push(await postHeartbeat(route, body, timeoutMs));
    // With no Secret to join them, a post over the other family would make a second entry.
    if (outcomes.some(isAccepted) && body.Secret === undefined) break;
  }
  const accepted = outcomes.find(isAccepted);
  return {
    master,
    accepted: accepted !== undefined,
    joinCode: accepted?.joinCode,
    problems: problemsOf(outcomes),
  };
}
