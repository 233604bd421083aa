import {setTimeout as sleep} from 'node:timers/promises';
import {messageOf, MusterError} from '../common/errors.ts';
import {STATUS_FIELDS} from '../protocol/fields.ts';
import {readHeartbeat, type StatusHeartbeat} from '../protocol/heartbeat.ts';
import {mendField} from '../protocol/mend.ts';
import {withoutAbsent} from '../protocol/server-info.ts';
import {harmless, hasVisibleText, quote} from '../protocol/text.ts';
import {Announcer} from '../sdk/announcer/announcer.ts';
import type {AnnouncerOptions} from '../sdk/announcer/options.ts';
import {QueryClient} from '../sdk/query/client.ts';
import {detectProtocol} from '../sdk/query/detect.ts';
import type {QueryResult, QueryTarget} from '../sdk/query/types.ts';
import {type HeartbeatFacts, ServerStatus} from '../sdk/status.ts';
import {printJson} from './print-json.ts';
import {readTarget} from './query-target.ts';
import {stopRequested} from './stop-requested.ts';

/** A game often answers nothing while it loads a map. */
const MISSES_UNTIL_DOWN = 3;
const NO_FACTS = Object.fromEntries(Object.keys(STATUS_FIELDS).map((name) => [name, undefined]));

interface RelayOptions extends Pick<AnnouncerOptions, 'masters' | 'address'> {
  query: string;
  intervalMs: number;
  /** Heartbeat fields that win over the server's own. */
  stated: Record<string, unknown>;
  json?: boolean;
}

/** `muster announce --query`: lists a server for as long as it answers. */
export async function relay({
  query,
  intervalMs,
  stated,
  masters,
  address,
  json,
}: RelayOptions): Promise<void> {
  const target = readTarget(query);
  const {fields: checked, apiKey, secret} = readStatus({Port: target.port, Name: query, ...stated});
  let protocol = stated.QueryProtocol ? checked.QueryProtocol : undefined;
  const say = (event: string, message: string): void => {
    if (json) printJson({event, message}, {oneLine: true});
    else if (event === 'up') console.log(message);
    else console.error(`muster: ${message}`);
  };
  const announcing: AnnouncerOptions = {
    masters,
    address,
    apiKey,
    secret,
    updateGapMs: Math.min(5000, intervalMs),
    onWarning: ({code, master, message}) => say(code, `${master}: ${message}`),
  };

  const stopping = new AbortController();
  const {signal} = stopping;
  void stopRequested().then(() => stopping.abort());
  const client = new QueryClient();
  const timeoutMs = Math.min(2000, Math.max(500, intervalMs));
  const status = new ServerStatus();
  let announcer: Announcer | undefined;
  // A server that has never answered is more likely at another port than loading, so one miss is told.
  let misses = MISSES_UNTIL_DOWN - 1;

  async function relayAnswer(answer: QueryResult): Promise<void> {
    const {fields, details} = readStatus({...factsOf(answer, target), ...stated});
    const facts = {...NO_FACTS, ...fields, Details: details};
    // The entry under the old port would stay behind.
    if (fields.Port !== status.heartbeatFields.Port) await takeOffList();
    if (!announcer) say('up', `Relaying ${query} over ${answer.protocol}: ${quote(fields.Name)}`);
    announcer ??= new Announcer(status, announcing);
    if (fields.Map === status.heartbeatFields.Map) status.update(facts);
    else announcer.mapLoaded(facts);
  }

  async function takeOffList(): Promise<void> {
    await announcer?.shutdown();
    announcer = undefined;
  }

  async function ask(): Promise<QueryResult | undefined> {
    try {
      protocol ??= await detectProtocol(client, target, {timeoutMs, signal});
      const answer = await client.query(target, {protocol, timeoutMs, signal});
      misses = 0;
      return answer;
    } catch (error) {
      if (!(error instanceof MusterError)) throw error;
      if (!signal.aborted && ++misses === MISSES_UNTIL_DOWN) {
        say('down', `${harmless(messageOf(error))} It is not listed until it answers.`);
        await takeOffList();
      }
      return undefined;
    }
  }

  try {
    while (!signal.aborted) {
      const answer = await ask();
      if (answer) await relayAnswer(answer);
      await sleep(intervalMs, undefined, {signal}).catch(() => {});
    }
  } finally {
    client.close();
    await takeOffList();
  }
}

function readStatus(body: Record<string, unknown>): StatusHeartbeat {
  const heartbeat = readHeartbeat(body, {mend: true});
  if (heartbeat.event === 'timed') return heartbeat;
  throw new MusterError(
    'invalid_option',
    'With --query the events come from the server, so leave Event out.',
  );
}

function factsOf({protocol, info}: QueryResult, {port}: QueryTarget): HeartbeatFacts {
  const {Port = port} = info;
  const hasName = hasVisibleText(String(mendField('Name', STATUS_FIELDS.Name, info.Name ?? '')));
  return withoutAbsent({
    Port,
    SQPPort: port,
    QueryProtocol: protocol,
    QueryWebSocketPort: info.QueryWebSocketPort,
    Name: hasName ? info.Name : `Server on port ${Port}`,
    Game: info.Game,
    Version: info.Version,
    Map: info.Map,
    Mode: info.Mode,
    Region: info.Region,
    Players: info.Players,
    MaxPlayers: info.MaxPlayers,
    Bots: info.Bots,
    HasPassword: info.HasPassword,
    Tags: info.Tags,
  });
}
