import {isIPv6} from 'node:net';
import {MusterError} from '../common/errors.ts';
import {networkOf} from '../protocol/ip.ts';
import {formatTime, type ListEntry} from '../protocol/list.ts';
import {harmless, quote} from '../protocol/text.ts';
import {bansEveryone, normalizeTarget, TARGET_FORMS} from '../server/access/ban-targets.ts';
import {isInForce} from '../server/access/bans.ts';
import type {SettingsSource} from '../server/settings/load.ts';
import {describeServers, explainMistake, readListedServers, serversMatching} from './operator/ban-matches.ts';
import {bansFile} from './operator/list-file.ts';
import {readTime} from './operator/times.ts';
import {printJson} from './print-json.ts';
import {reportEdit} from './report-edit.ts';
import {formatTable} from './table.ts';

/** A second ban of one target replaces the first. */
export async function addBan(
  written: string,
  options: SettingsSource & {reason?: string; until?: string; force?: boolean},
): Promise<void> {
  // The list is read first, because the ban takes its servers off it at once.
  const listed = readListedServers(options);
  const servers = listed instanceof MusterError ? [] : listed;
  const normalized = normalizeTarget(written.trim());
  const matched = normalized === undefined ? [] : serversMatching(normalized, servers);
  const mistake = matched.length === 0 && explainMistake(normalized ?? written.trim(), servers);
  if (mistake && !(normalized && options.force)) throw new MusterError('bad_ban', harmless(mistake));
  const target = readTarget(written);
  if (bansEveryone(target) && !options.force) {
    const family = target.includes(':') ? 'IPv6' : 'IPv4';
    throw new MusterError(
      'bad_ban',
      `${target} would ban every ${family} server, official ones too; add --force to do that`,
    );
  }
  const until = options.until === undefined ? undefined : readUntil(options.until.trim());
  const ban = {target, reason: options.reason?.trim() || undefined, until};
  const file = bansFile(options);
  await file.edit((bans) => [...bans.filter((other) => other.target !== target), ban]);
  reportEdit(file, `${target} is banned${until ? ` until ${until}` : ''}`);
  console.error(harmless(describeEffect(listed, matched)));
  if (isIPv6(target))
    console.error(`Its owner probably holds all of ${networkOf(target)}, and can move within it.`);
}

function describeEffect(listed: ListEntry[] | MusterError, matched: ListEntry[]): string {
  if (listed instanceof MusterError) return `Which servers it matches is not known: ${listed.message}`;
  if (matched.length > 0) return `It matches ${describeServers(matched)}`;
  return `It matches no listed server. It applies to later posts. To ban a name, write name:PATTERN.`;
}

export async function removeBan(written: string, source: SettingsSource): Promise<void> {
  const target = readTarget(written);
  const file = bansFile(source);
  await file.edit((bans) => {
    const others = bans.filter((ban) => ban.target !== target);
    if (others.length < bans.length) return others;
    throw new MusterError('no_such_ban', `${file.path} has no ban of exactly ${target}; see muster ban list`);
  });
  reportEdit(file, `The ban of ${target} is no longer`);
}

export function listBans({json, ...source}: SettingsSource & {json?: boolean}): void {
  const file = bansFile(source);
  const bans = file.read().map((ban) => ({...ban, inForce: isInForce(ban)}));
  if (json) return printJson(bans);
  if (bans.length === 0) return reportEdit(file, 'There are no bans');
  const rows = bans.map(({target, until = 'forever', reason, inForce}) => [
    target,
    inForce ? until : `${until} (ended)`,
    reason,
  ]);
  console.log(formatTable([{title: 'TARGET'}, {title: 'UNTIL'}, {title: 'REASON', maxWidth: 200}], rows));
}

function readTarget(written: string): string {
  const target = normalizeTarget(written.trim());
  if (target === undefined) throw new MusterError('bad_ban', `${quote(written)} is not ${TARGET_FORMS}`);
  return target;
}

function readUntil(written: string): string {
  const untilMs = readTime('--until', written, 'ahead');
  if (untilMs <= Date.now()) throw new MusterError('bad_ban', `--until ${written} is not in the future`);
  return formatTime(Math.ceil(untilMs / 1000) * 1000);
}
