import type {ListedFields} from './fields.ts';

/**
 * A query's answer under the heartbeat's names; what a protocol does not report is absent. Counts and ports
 * are in the heartbeat's bounds. Text is as the server sent it: of any length, and with any characters.
 */
export type ServerInfo = Partial<Omit<ListedFields, 'QueryProtocol' | 'SQPPort'>>;

export interface PlayerInfo {
  name: string;
  score?: number;
  durationSeconds?: number;
  pingMs?: number;
  bot?: boolean;
}

export function asCount(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isInteger(value) && value >= 0 && value <= 65_535
    ? value
    : undefined;
}

/** Reads a count that a protocol sends as text. */
export function parseCount(text = ''): number | undefined {
  return /^\d+$/.test(text) ? asCount(Number(text)) : undefined;
}

/** A count of clients should include the bots. One that is below their number plainly does not. */
export function peopleAmong(clients: number, bots: number): number {
  return clients < bots ? clients : clients - bots;
}

export function asPort(value: unknown): number | undefined {
  return value === 0 ? undefined : asCount(value);
}

export function asNumber(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

export function asText(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function withoutAbsent<Fields extends object>(fields: Fields): Fields {
  const present: Partial<Fields> = {};
  for (const name in fields) if (fields[name] !== undefined) present[name] = fields[name];
  return present as Fields;
}
