import type {DepartureReason, ServerHistory} from '../../protocol/server-history.ts';
import {formatDuration} from './format.ts';

const REASONS = new Map<string | undefined, string>(
  Object.entries({
    shutdown: 'It was shut down.',
    timed_out: 'Its heartbeats stopped.',
    stopped_answering: "It stopped answering the master's checks.",
    banned: 'It was banned from this list.',
    not_allowed: 'The master no longer accepts its key or its game.',
    displaced: 'It had to make room for another server.',
    replaced: 'Another server took over its address.',
  } satisfies Record<DepartureReason, string>),
);

/** Says when a server was last seen, by the master's clock, and why it is down. */
export function describeLastSeen({GeneratedAt, LastSeen, IsListed, Entry, Reason}: ServerHistory): string {
  const seconds = (Date.parse(GeneratedAt) - Date.parse(LastSeen)) / 1000;
  // The master's answer may be a minute old, so seconds would claim too much.
  const when = seconds < 120 ? 'moments ago' : `${formatDuration(seconds)} ago`;
  const isOffline = IsListed && Entry.SQPStatus === 'offline';
  const why = isOffline ? "It does not answer the master's checks." : (REASONS.get(Reason) ?? '');
  return `Last seen ${when}. ${why}`.trim();
}
