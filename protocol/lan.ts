import {isObject} from '../common/is-object.ts';
import {isQueryProtocol, type QueryProtocol} from './query-protocols.ts';
import {asPort, asText} from './server-info.ts';

/** Each server on a machine takes the first free one of these UDP ports, and answers DQP's `info` there. */
export const BEACON_PORTS = {first: 7948, count: 32};
/** A sweep tries only the first few, so beacons move down to them when they can. */
export const SWEPT_PORT_COUNT = 4;

/** `info.lan` in a beacon's reply. */
export interface LanIdentity {
  /** Random for each run, so that a server that is heard at several addresses is shown once. */
  instance: string;
  query_protocol: QueryProtocol;
  query_port: number;
  /** Only if the server listens on one address alone. */
  address?: string;
  /** Its `ID` on masters, where it knows that. */
  list_id?: string;
}

export function readLanIdentity(info: unknown): LanIdentity | undefined {
  if (!isObject(info) || !isObject(info.lan)) return undefined;
  const {lan} = info;
  const instance = asText(lan.instance);
  const protocol = lan.query_protocol;
  const port = asPort(lan.query_port);
  if (!instance || !isQueryProtocol(protocol) || !port) return undefined;
  return {
    instance,
    query_protocol: protocol,
    query_port: port,
    address: asText(lan.address),
    list_id: asText(lan.list_id),
  };
}
