import {MusterError} from '../../common/errors.ts';
import {failureReason} from './failure-reason.ts';

/** A download that trickles is given up after this many timeouts. */
const MAX_TIMEOUTS_PER_DOWNLOAD = 12;

/** The part of `fetch` that a download uses. */
export type Fetch = (url: string, init: {signal: AbortSignal}) => Promise<FetchReply>;

interface FetchReply {
  status: number;
  url: string;
  headers: {get(name: string): string | null};
  body: {getReader(): {read(): Promise<{done?: boolean; value?: Uint8Array}>}} | null;
}

export interface DownloadOptions {
  /** Default: the global `fetch`. */
  fetch?: Fetch;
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

export interface Download {
  json: unknown;
  bytes: number;
  /** The time by the master's clock; NaN if the reply does not tell. */
  masterTimeMs: number;
}

/** Room for 10,000 entries of the largest size, so that spam cannot make a default master's list unreadable. */
export const DEFAULT_MAX_BYTES = 160 * 1024 * 1024;

/** Throws `unreachable`, or `bad_reply` when the master answered with anything but JSON of a sane size. */
export async function download(url: string, options: DownloadOptions & Attempt): Promise<Download> {
  const request: Fetch = options.fetch ?? fetch;
  const {timeoutMs = 10_000, maxBytes = DEFAULT_MAX_BYTES, signal} = options;
  signal?.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort(new Error('timed out'));
  signal?.addEventListener('abort', abort);
  const deadline = setTimeout(abort, timeoutMs * MAX_TIMEOUTS_PER_DOWNLOAD);
  let silence = setTimeout(abort, timeoutMs);
  try {
    const response = await request(url, {signal: controller.signal});
    options.onReply?.();
    if (response.status !== 200 || !response.body) throw badReply(`HTTP status ${response.status}`);
    if (isDowngrade(url, response.url)) throw badReply('redirected from https to http');

    const reader = response.body.getReader();
    const decoder = new TextDecoder();
    let text = '';
    let bytes = 0;
    for (let read = await reader.read(); read.value; read = await reader.read()) {
      clearTimeout(silence);
      silence = setTimeout(abort, timeoutMs);
      bytes += read.value.length;
      if (bytes > maxBytes) throw badReply(`the reply is over ${maxBytes} bytes`);
      text += decoder.decode(read.value, {stream: true});
    }
    // A cache keeps the origin's Date, and tells in Age how long ago that was.
    const cachedMs = 1000 * (Number(response.headers.get('Age')) || 0);
    const masterTimeMs = Date.parse(response.headers.get('Date') ?? '') + cachedMs;
    return {json: JSON.parse(text), bytes, masterTimeMs};
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof MusterError) throw error;
    if (error instanceof SyntaxError) throw badReply('the reply is not JSON');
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
