import {MusterError} from '../../common/errors.ts';

export function aborted(signal: AbortSignal): MusterError<'aborted'> {
  return new MusterError('aborted', 'The query was aborted.', {cause: signal.reason});
}
