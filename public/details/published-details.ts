import {useEffect, useMemo, useState} from 'preact/hooks';
import {splitDetails} from '../../protocol/moved-fields.ts';
import type {ListClient, ListEntry} from '../../sdk/list/index.ts';
import {readEntry} from '../../sdk/list/read-entry.ts';

export interface Published {
  /** The entry, with the fields that the master moved to its details once those have come. */
  entry: ListEntry;
  /** The server's own `Details`; undefined while they load, or if it has none. */
  details: Record<string, unknown> | 'failed' | undefined;
  retry: () => void;
}

/** Fetches a server's details, and again whenever they change. */
export function usePublishedDetails(server: ListEntry, client: ListClient): Published {
  const [answer, setAnswer] = useState<{
    id: string;
    inDetails?: string[] | undefined;
    file: Published['details'];
  }>();
  const [attempts, setAttempts] = useState(0);
  useEffect(() => {
    let isWanted = true;
    void client
      .details(server)
      .catch(() => 'failed' as const)
      .then((file) => isWanted && setAnswer({id: server.ID, inDetails: server.InDetails, file}));
    return () => (isWanted = false);
  }, [server.ID, server.DetailsRevision, attempts]);

  const shown = useMemo(() => {
    const file = answer?.id === server.ID ? answer.file : undefined;
    if (typeof file !== 'object') return {entry: server, details: file};
    const {moved, own} = splitDetails(file, answer?.inDetails);
    // The moved fields are held to the same rules as those in the list.
    const entry = readEntry({...moved, ...server});
    return {entry: typeof entry === 'string' ? server : entry, details: own};
  }, [server, answer]);
  return {...shown, retry: () => setAttempts(attempts + 1)};
}
