import {MAX_HEARTBEAT_BYTES, STATUS_FIELDS} from '../../protocol/fields.ts';
import {readHeartbeat} from '../../protocol/heartbeat.ts';
import type {ListedAddress, ListEntry} from '../../protocol/list.ts';
import {Refusal} from '../../protocol/reply.ts';
import type {Admission} from '../access/admission.ts';
import type {StatusPost} from '../registry/posts.ts';

/** The primary fills in `SQPPort` and `QueryProtocol`, which the largest heartbeat may have left out. */
const MAX_COPY_BYTES = MAX_HEARTBEAT_BYTES + 64;

/**
 * One address of an entry in the primary's list, taken as a heartbeat from that address would be. Gives nothing
 * where that heartbeat would be refused.
 */
export function admitCopy(
  admission: Admission,
  entry: ListEntry,
  address: ListedAddress,
  details: unknown,
): StatusPost | undefined {
  const posted = Object.fromEntries(Object.entries(entry).filter(([name]) => name in STATUS_FIELDS));
  const body = {...posted, Port: address.Port, SQPPort: address.SQPPort, Details: details};
  try {
    const heartbeat = readHeartbeat(body);
    if (heartbeat.event === 'shutdown' || Buffer.byteLength(JSON.stringify(body)) > MAX_COPY_BYTES)
      return undefined;
    const post = admission.post(admission.sender(address.IP), heartbeat, entry.ID);
    return {...post, lifetime: 'copy', markedByPrimary: Number(entry.IsOfficial)};
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
