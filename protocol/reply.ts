import {MusterError} from '../common/errors.ts';

/** Every way in which a master refuses a request, with its HTTP status. */
export const REFUSAL_STATUS = {
  invalid_json: 400,
  invalid_field: 400,
  unknown_field: 400,
  invalid_request: 400,
  origin_not_allowed: 400,
  unauthorized: 401,
  address_not_allowed: 403,
  banned: 403,
  game_not_allowed: 403,
  protocol_not_allowed: 403,
  key_required: 403,
  wrong_master_key: 403,
  not_found: 404,
  method_not_allowed: 405,
  request_timeout: 408,
  too_many_servers: 409,
  list_full: 409,
  not_owner: 409,
  too_many_masters: 409,
  too_large: 413,
  rate_limited: 429,
  unavailable: 503,
} as const;

export type RefusalCode = keyof typeof REFUSAL_STATUS;

export const WARNING_CODES = [
  'sqp_unreachable',
  'unknown_api_key',
  'hostname_unverified',
  'players_over_max',
  'text_mended',
  'over_budget',
] as const;

export interface Warning {
  code: (typeof WARNING_CODES)[number];
  message: string;
}

export interface SuccessReply {
  status: 'success';
  /** The base URLs of the live masters. */
  masters?: string[];
  /** The code by which players find an `Unlisted` server on this master. */
  joinCode?: string;
  warnings?: Warning[];
}

interface ErrorReply {
  status: 'error';
  code: RefusalCode;
  message: string;
}

/** A request that is turned down. Its message is meant for whoever sent it. */
export class Refusal extends MusterError<RefusalCode> {
  override readonly name = 'Refusal';
  readonly retryAfterSeconds: number | undefined;

  constructor(code: RefusalCode, message: string, retryAfterSeconds?: number) {
    super(code, message);
    this.retryAfterSeconds = retryAfterSeconds;
  }

  toJSON(): ErrorReply {
    return {status: 'error', code: this.code, message: this.message};
  }
}

/** Sent with `masters`, to tell which of them is answering, since the game may have used another URL for it. */
export const OWN_URL_HEADER = 'x-muster-url';
