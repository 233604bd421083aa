import {MusterError} from '../common/errors.ts';
import {formatTime} from '../protocol/list.ts';
import {SAMPLE_SECONDS} from '../publisher/history.ts';
import {eraseSamples} from '../server/registry/samples.ts';
import type {SettingsSource} from '../server/settings/load.ts';
import {withDatabase} from './operator/database.ts';
import {readTime} from './operator/times.ts';

export interface EraseOptions extends SettingsSource {
  from: string;
  to?: string;
}

/** Erases every sample whose five minutes overlap the span. */
export async function eraseChart({from, to = '0s', ...source}: EraseOptions): Promise<void> {
  const fromMs = readTime('--from', from.trim(), 'ago');
  const toMs = readTime('--to', to.trim(), 'ago');
  if (fromMs >= toMs) throw new MusterError('bad_option', '--from must be earlier than --to, or than now');
  const count = await withDatabase(source, (session) =>
    eraseSamples(session, fromMs - SAMPLE_SECONDS * 1000, toMs),
  );
  console.log(
    `Erased ${count} ${count === 1 ? 'sample' : 'samples'} from ${formatTime(fromMs)} to ${formatTime(toMs)}.` +
      (count > 0 ? ' The published chart follows within 30 seconds.' : ''),
  );
}
