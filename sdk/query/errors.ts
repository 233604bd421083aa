import {codeOf, MusterError} from '../../common/errors.ts';
import type {QueryErrorCode} from './types.ts';

/** These failures come from the destination, and not from the state of our socket. */
const ROUTE_ERRORS = /^E(ACCES|ADDRNOTAVAIL|AFNOSUPPORT|HOSTDOWN|HOSTUNREACH|INVAL|NETUNREACH|PERM)$/;

export function aborted(signal: AbortSignal): MusterError<QueryErrorCode> {
  return new MusterError('aborted', 'The query was aborted.', {cause: signal.reason});
}

export function socketFailure(cause: Error): MusterError<QueryErrorCode> {
  return ROUTE_ERRORS.test(String(codeOf(cause)))
    ? new MusterError('unreachable', `This machine cannot send there: ${cause.message}.`, {cause})
    : new MusterError('socket_error', `Our own socket failed: ${cause.message}.`, {cause});
}
