import {MusterError} from '../../common/errors.ts';
import {quote} from '../../protocol/text.ts';
import {asPeerAddress} from '../udp.ts';
import {aborted} from './aborted.ts';

/** A look-up cannot be stopped, so an abort only ends the wait for it. */
export async function resolveHost(host: string, signal?: AbortSignal): Promise<string> {
  const {lookup} = await import('node:dns');
  if (signal?.aborted) throw aborted(signal);
  // A signal of its own, or many look-ups on one signal would set off Node's warning about leaks.
  const ownSignal = AbortSignal.any(signal ? [signal] : []);
  return new Promise((resolve, reject) => {
    ownSignal.onabort = () => reject(aborted(ownSignal));
    lookup(host, {order: 'ipv4first'}, (cause, address) => {
      ownSignal.onabort = null;
      if (cause) reject(new MusterError('unknown_host', `No address was found for ${quote(host)}.`, {cause}));
      else resolve(asPeerAddress(address) ?? address);
    });
  });
}
