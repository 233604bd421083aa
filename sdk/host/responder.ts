import type {Endpoint} from '../../protocol/address.ts';
import type {Gate} from './gate.ts';
import type {Snapshot} from './snapshot.ts';

/** The datagrams that answer one, which may be none; or nothing at all if it is not this protocol's. */
export type Responder = (datagram: Buffer, peer: Endpoint) => readonly Buffer[] | undefined;

export interface ResponderContext {
  gate: Gate;
  snapshot: () => Snapshot;
}

export const SILENCE: readonly Buffer[] = [];
