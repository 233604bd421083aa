import {splitDetails} from '../../protocol/moved-fields.ts';
import type {Session} from '../database/session.ts';
import type {Server} from '../model/server.ts';

/** Gives the function that puts back into a server's listing the fields that a budget moved to its details. */
export async function readMovedFields(session: Session): Promise<(server: Server) => Server> {
  const rows = await session.query<{endpoint: string; body: string}>(
    'SELECT endpoint, body FROM muster_servers JOIN muster_details USING (endpoint) WHERE movedRevision > 0',
  );
  const bodies = new Map(rows.map(({endpoint, body}) => [endpoint, body]));
  return (server) => {
    const body = bodies.get(server.endpoint);
    if (body === undefined) return server;
    const {moved} = splitDetails(JSON.parse(body) as Record<string, unknown>, server.listing.InDetails);
    return {...server, listing: {...server.listing, ...moved}};
  };
}
