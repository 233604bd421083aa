import {MusterError} from '../../common/errors.ts';
import {checkNames, type NamesOf} from '../../common/option-names.ts';
import {readFieldValue} from '../../protocol/field-values.ts';
import {HEARTBEAT_FIELDS} from '../../protocol/fields.ts';
import {normalizeIP} from '../../protocol/ip.ts';

/** Why a server is not listed, or not as its host expects. */
export interface AnnouncerWarning {
  /** The code of a master's warning or refusal; or else `unreachable`, `bad_reply`, `invalid_status` or `id_not_kept`. */
  code: string;
  message: string;
  master: string;
}

export type Problem = Omit<AnnouncerWarning, 'master'>;

export interface AnnouncerOptions {
  /** The base URLs of one or more masters. */
  masters: string | readonly string[];
  /** Makes the server official. It goes only to `masters`, never to a master that was learned. */
  apiKey?: string;
  /** 16 to 128 characters that give the server its `ID`. Default: one that lasts for this user, machine, `Port` and `Room`. */
  secret?: string;
  /** The IP address that the game listens on; `0.0.0.0` is IPv4 only. Default: all, over IPv4 and IPv6. */
  address?: string;
  /** Whether to report to the masters that replies name, too. Default: true. */
  learnMasters?: boolean;
  /** The longest time between heartbeats: a third of the master's timeout. Default: 20,000. */
  intervalMs?: number;
  /** The shortest time between posts that status updates cause. Default: 5,000. */
  updateGapMs?: number;
  /** How long one post may take. Default: 10,000. */
  timeoutMs?: number;
  /** Called once for each problem, and again only if it went away and came back. Default: a process warning. */
  onWarning?: (warning: AnnouncerWarning) => void;
  /** Called when an `Unlisted` server gets its join code, and again if that changes. */
  onJoinCode?: (code: string) => void;
}

export type Timing = Required<Pick<AnnouncerOptions, 'intervalMs' | 'updateGapMs' | 'timeoutMs'>>;

const OPTION_NAMES: NamesOf<AnnouncerOptions> = {
  masters: true,
  apiKey: true,
  secret: true,
  address: true,
  learnMasters: true,
  intervalMs: true,
  updateGapMs: true,
  timeoutMs: true,
  onWarning: true,
  onJoinCode: true,
};

const MAX_DURATION_MS = 86_400_000;

/** Checks the options, and returns the timing with its defaults. */
export function readOptions(options: AnnouncerOptions): Timing {
  checkNames("An Announcer's options", options, OPTION_NAMES);
  const {intervalMs = 20_000, updateGapMs = 5000, timeoutMs = 10_000, address, secret, onJoinCode} = options;
  const timing = {intervalMs, updateGapMs, timeoutMs};
  for (const [name, value] of Object.entries(timing)) {
    if (!(Number.isFinite(value) && value >= 1 && value <= MAX_DURATION_MS))
      throw invalidOption(`${name} must be from 1 to ${MAX_DURATION_MS}`);
  }
  if (address !== undefined && !normalizeIP(address)) throw invalidOption('address must be an IP address');
  if (onJoinCode !== undefined && typeof onJoinCode !== 'function')
    throw invalidOption('onJoinCode must be a function');
  readFieldValue('secret', HEARTBEAT_FIELDS.Secret, secret);
  return timing;
}

export function invalidOption(problem: string): MusterError {
  return new MusterError('invalid_option', `Cannot announce: ${problem}.`);
}
