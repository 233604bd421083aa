import {parseJsonBody, readHeartbeat} from '../../protocol/heartbeat.ts';

/** Reads a request's body in the two steps that the API takes. */
export function parseHeartbeat(body, options) {
  return readHeartbeat(parseJsonBody(body), options);
}
