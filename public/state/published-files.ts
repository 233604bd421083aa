import {useEffect, useState} from 'preact/hooks';
import {isObject} from '../../common/is-object.ts';
import {type History, HISTORY_FILE, type Sample} from '../../protocol/published.ts';
import {download} from '../../sdk/list/download.ts';
import {repeatWhileVisible} from './repeat-while-visible.ts';

const REFETCH_MS = 60_000;
const MAX_FILE_BYTES = 64 * 1024;

export function useHistory(master: string): History {
  const {GeneratedAt, Day, Week} = usePublished(`${master}/${HISTORY_FILE}`) ?? {};
  const samplesOf = (value: unknown): Sample[] => (Array.isArray(value) ? value.filter(isSample) : []);
  return {
    GeneratedAt: typeof GeneratedAt === 'string' ? GeneratedAt : '',
    Day: samplesOf(Day),
    Week: samplesOf(Week),
  };
}

/** Returns the last version of a file that arrived, or an empty object if every download has failed. */
export function usePublished(url: string | undefined): Record<string, unknown> | undefined {
  const [file, setFile] = useState<Record<string, unknown>>();
  useEffect(() => {
    if (url === undefined) return;
    return repeatWhileVisible(REFETCH_MS, async () => {
      const reply = await download(url, {maxBytes: MAX_FILE_BYTES}).catch(() => undefined);
      setFile((last) => (isObject(reply?.json) ? reply.json : (last ?? {})));
    });
  }, [url]);
  return file;
}

function isSample(value: unknown): value is Sample {
  return Array.isArray(value) && value.length >= 3 && value.every(Number.isFinite);
}
