import {MusterError} from '../common/errors.ts';
import {STATUS_FIELDS} from '../protocol/fields.ts';
import {readHeartbeat, type StatusHeartbeat} from '../protocol/heartbeat.ts';
import {mendField} from '../protocol/mend.ts';
import {hasVisibleText} from '../protocol/text.ts';
import type {HeartbeatFacts, StatusFacts} from '../sdk/status.ts';
import type {Reading} from './reading.ts';

interface Stated extends Pick<StatusHeartbeat, 'apiKey' | 'secret'> {
  facts: HeartbeatFacts;
}

/** Checks the fields that the flags and the status file give, which win over what the server says. */
export function readStated(body: Record<string, unknown>): Stated {
  const heartbeat = readHeartbeat({Port: 1, SQPPort: 1, Name: 'unnamed', ...body}, {mend: true});
  if (heartbeat.event !== 'timed')
    throw new MusterError(
      'invalid_option',
      'With --query the events come from the server, so leave Event out.',
    );
  const {fields, details, apiKey, secret} = heartbeat;
  const facts: HeartbeatFacts = Object.fromEntries(
    Object.entries({...fields, Details: details}).filter(([name]) => (body[name] ?? '') !== ''),
  );
  // The master's checker would otherwise replace a stated count with the server's own.
  if ((facts.Players ?? facts.MaxPlayers ?? facts.Bots) !== undefined) facts.KeepCounts ??= true;
  return {facts, apiKey, secret};
}

/** The heartbeat's fields for one answer. Texts stay as the server sent them, and the master mends them. */
export function factsOf(
  {protocol, port, info}: Reading,
  givenPort: number,
  stated: HeartbeatFacts,
): StatusFacts {
  const {Port = givenPort, Name = ''} = info;
  const hasName = hasVisibleText(String(mendField('Name', STATUS_FIELDS.Name, Name)));
  // A master speaks none of gamedig's protocols, and can seldom reach a hidden host, so it takes the relay's word.
  const isOutOfReach = protocol === 'gamedig' || (stated.HideAddress && !stated.SQPPort);
  return {
    Port,
    SQPPort: port,
    QueryProtocol: isOutOfReach ? 'none' : protocol,
    QueryWebSocketPort: info.QueryWebSocketPort,
    Name: hasName ? Name : `Server on port ${Port}`,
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
    ...stated,
  };
}
