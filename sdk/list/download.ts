import {MusterError} from '../../common/errors.ts';
import {readJson} from '../../common/read-json.ts';
import {USER_AGENT_HEADER} from '../../common/user-agent.ts';
import {failureReason} from './failure-reason.ts';

/** However steadily its bytes arrive, a download is given up after this many times `timeoutMs`. */
const MAX_TIMEOUTS_PER_DOWNLOAD = 12;

export interface DownloadOptions {
  /** Default: the global `fetch`. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** How long a master may stay silent, before or during a reply. Default: 10,000. */
  timeoutMs?: number;
  /** The largest file that is read, after decompression. Default: 160 MiB. */
  maxBytes?: number;
}

export interface Attempt {
  signal?: AbortSignal;
  /** Called when a reply begins, which shows that the master is alive. */
  onReply?: () => void;
}

interface Download {
  json: unknown;
  bytes: number;
  /** The time by the master's clock; NaN if the reply does not tell. */
  masterTimeMs: number;
}

/** Room for 10,000 entries of the largest size, so that spam cannot make a default master's list unreadable. */
export const DEFAULT_MAX_BYTES = 160 * 1024 * 1024;

export class HttpStatusError extends MusterError<'bad_reply'> {
  readonly status: number;

  constructor(status: number) {
    super('bad_reply', `HTTP status ${status}`);
    this.status = status;
  }
}

/** Throws `unreachable`, or `bad_reply` when the master answered with anything but JSON of a sane size. */
export async function download(url: string, options: DownloadOptions & Attempt): Promise<Download> {
  const {fetch: request = fetch, timeoutMs = 10_000, maxBytes = DEFAULT_MAX_BYTES, signal} = options;
  signal?.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort(new Error('timed out'));
  signal?.addEventListener('abort', abort);
  const deadline = setTimeout(abort, timeoutMs * MAX_TIMEOUTS_PER_DOWNLOAD);
  let silence = setTimeout(abort, timeoutMs);

  // Safari cannot iterate over a stream itself.
  async function* chunksOf(reader: ReadableStreamDefaultReader<Uint8Array>): AsyncIterable<Uint8Array> {
    for (let read = await reader.read(); read.value; read = await reader.read()) {
      clearTimeout(silence);
      silence = setTimeout(abort, timeoutMs);
      yield read.value;
    }
  }

  try {
    // A CDN may stretch max-age to hours, so a browser is told to check its cached copy with the server each time.
    const init = {signal: controller.signal, cache: 'no-cache', headers: USER_AGENT_HEADER} as const;
    const response = await request(url, init);
    options.onReply?.();
    if (response.status !== 200 || !response.body) throw new HttpStatusError(response.status);
    if (isDowngrade(url, response.url)) throw badReply('redirected from https to http');
    const {json, bytes} = await readJson(chunksOf(response.body.getReader()), maxBytes);
    if (json === undefined)
      throw badReply(`the reply is ${bytes > maxBytes ? `over ${maxBytes} bytes` : 'not JSON'}`);
    // A cache keeps the origin's Date, and tells in Age how long ago that was.
    const cachedMs = 1000 * (Number(response.headers.get('Age')) || 0);
    const masterTimeMs = Date.parse(response.headers.get('Date') ?? '') + cachedMs;
    return {json, bytes, masterTimeMs};
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof MusterError) throw error;
    throw new MusterError('unreachable', failureReason(error), {cause: error});
  } finally {
    clearTimeout(silence);
    clearTimeout(deadline);
    signal?.removeEventListener('abort', abort);
    abort();
  }
}

export function isDowngrade(fromUrl: string, toUrl: string): boolean {
  return fromUrl.startsWith('https:') && toUrl.startsWith('http:');
}

function badReply(message: string): MusterError {
  return new MusterError('bad_reply', message);
}
