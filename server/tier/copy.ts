import {MAX_HEARTBEAT_BYTES, STATUS_FIELDS} from '../../protocol/fields.ts';
import {type Heartbeat, readHeartbeat} from '../../protocol/heartbeat.ts';
import type {ListedAddress, ListEntry} from '../../protocol/list.ts';
import {Refusal} from '../../protocol/reply.ts';

/** The primary fills in `SQPPort` and `QueryProtocol`, which the largest heartbeat may have left out. */
const MAX_COPY_BYTES = MAX_HEARTBEAT_BYTES + 64;

/** The heartbeat that one address of the primary's entry would post. Throws a `Refusal` if it breaks a rule. */
export function heartbeatOfCopy(entry: ListEntry, address: ListedAddress, details: unknown): Heartbeat {
  const posted = Object.fromEntries(Object.entries(entry).filter(([name]) => name in STATUS_FIELDS));
  const body = {...posted, Port: address.Port, SQPPort: address.SQPPort, Details: details};
  if (Buffer.byteLength(JSON.stringify(body)) > MAX_COPY_BYTES)
    throw new Refusal('too_large', 'The entry is larger than a heartbeat may be.');
  // A newer primary may know protocols that this master does not, so the mirror passes the protocol on unchecked.
  // An older primary publishes text that today's rules refuse, so that is mended.
  return readHeartbeat({...body, QueryProtocol: undefined}, {mend: true});
}
