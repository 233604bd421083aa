import {useEffect, useState} from 'preact/hooks';
import {isObject} from '../../common/is-object.ts';
import {isServerId} from '../../protocol/list.ts';
import {type HistoryPeriod, type ServerHistory, STATUS_FOLDER} from '../../protocol/server-history.ts';
import {download, HttpStatusError} from '../../sdk/list/download.ts';
import {readEntry} from '../../sdk/list/read-entry.ts';
import {repeatWhileVisible} from './repeat-while-visible.ts';

const REFETCH_MS = 30_000;
const MAX_FILE_BYTES = 256 * 1024;

/** `unknown` means that the master does not remember the server, and `failed` that it could not say. */
export type HistoryAnswer = ServerHistory | 'loading' | 'unknown' | 'failed';

/** Asks again at once when `isListed` changes. A history that has arrived outlasts later failures. */
export function useServerHistory(master: string, id: string, isListed: boolean): HistoryAnswer {
  const [answer, setAnswer] = useState<HistoryAnswer>('loading');
  useEffect(
    () =>
      repeatWhileVisible(REFETCH_MS, async (signal) => {
        const next = await fetchHistory(master, id, signal);
        if (!signal.aborted) setAnswer((last) => (next === 'failed' && isObject(last) ? last : next));
      }),
    [master, id, isListed],
  );
  return answer;
}

async function fetchHistory(master: string, id: string, signal: AbortSignal): Promise<HistoryAnswer> {
  // The ID may come from the page's URL, and must not lead to another path.
  if (!isServerId(id)) return 'unknown';
  try {
    const {json} = await download(`${master}/${STATUS_FOLDER}/${id}.json`, {
      maxBytes: MAX_FILE_BYTES,
      signal,
    });
    return readHistory(json) ?? 'failed';
  } catch (error) {
    return error instanceof HttpStatusError && error.status === 404 ? 'unknown' : 'failed';
  }
}

function readHistory(json: unknown): ServerHistory | undefined {
  if (!isObject(json) || !isObject(json.Entry)) return undefined;
  const Entry = readEntry(json.Entry);
  const hasTimes = [json.GeneratedAt, json.LastSeen].every((time) => Date.parse(String(time)) > 0);
  const isWhole = typeof Entry !== 'string' && hasTimes && [json.Day, json.Week, json.Month].every(isPeriod);
  return isWhole ? ({...json, Entry} as ServerHistory) : undefined;
}

function isPeriod(value: unknown): value is HistoryPeriod {
  return isObject(value) && Array.isArray(value.Samples) && value.Samples.every(Array.isArray);
}
