import dns from 'node:dns';
import {MusterError} from '../../common/errors.ts';
import {normalizeIP} from '../../protocol/ip.ts';
import {quote} from '../../protocol/text.ts';
import {aborted} from './errors.ts';

/** A look-up cannot be stopped, so an abort only ends the wait for it. */
export function resolveHost(host: string, signal?: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return reject(aborted(signal));
    const abort = (): void => signal && reject(aborted(signal));
    signal?.addEventListener('abort', abort);
    dns.lookup(host, {order: 'ipv4first'}, (cause, address) => {
      signal?.removeEventListener('abort', abort);
      if (cause) reject(new MusterError('unknown_host', `No address was found for ${quote(host)}.`, {cause}));
      else resolve(normalizeIP(address) ?? address);
    });
  });
}
