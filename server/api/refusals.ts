import {MAX_BATCH_BYTES} from '../../protocol/batch.ts';
import {MAX_HEARTBEAT_BYTES} from '../../protocol/fields.ts';
import {Refusal} from '../../protocol/reply.ts';

/** The refusals that nginx makes too, in the same words. */
export const REFUSALS = {
  malformed: new Refusal('invalid_request', 'The request is not valid HTTP, or its headers are too large.'),
  notFound: new Refusal(
    'not_found',
    'There is nothing here. Servers post to /heartbeat, and the list is /list.json.',
  ),
  wrongMethod: new Refusal('method_not_allowed', 'Use POST for /heartbeat, and GET for the list.'),
  tooSlow: new Refusal('request_timeout', 'The request took too long to arrive.'),
  tooLarge: new Refusal(
    'too_large',
    `The body is over the limit of ${MAX_HEARTBEAT_BYTES} bytes, or ${MAX_BATCH_BYTES} for a batch.`,
  ),
  tooOften: new Refusal('rate_limited', 'This address sends requests too often.', 1),
  unavailable: new Refusal(
    'unavailable',
    'The master cannot take this request right now. Try again soon.',
    5,
  ),
};
