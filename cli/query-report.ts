import {dqpPortOf} from '../protocol/a2s/server-info.ts';
import {formatEndpoint} from '../protocol/address.ts';
import type {PlayerInfo} from '../protocol/server-info.ts';
import {harmless} from '../protocol/text.ts';
import type {Reading} from './reading.ts';
import {type Cell, formatTable} from './table.ts';

const VALUE_WIDTH = 100;

/** Info, players, rules and warnings, as blocks of text for a terminal. */
export function formatReading(result: Reading): string {
  const {players = [], rules = {}, warnings = []} = result;
  const ruleRows = Object.entries(rules);
  return [
    formatTable([{}, {maxWidth: VALUE_WIDTH}], infoRows(result)),
    players.length > 0 && formatPlayers(players),
    ruleRows.length > 0 && formatTable([{title: 'RULE'}, {title: 'VALUE', maxWidth: VALUE_WIDTH}], ruleRows),
    warnings.map(harmless).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function infoRows({ip, port, info, protocol, rttMs, a2s}: Reading): Cell[][] {
  const {Players, MaxPlayers, HasPassword} = info;
  const rows: Cell[][] = [
    ['Name', info.Name],
    ['Address', formatEndpoint(ip, port)],
    ['Protocol', protocol],
    ['Ping', `${rttMs} ms`],
    ['Game', info.Game],
    ['Version', info.Version],
    ['Map', info.Map],
    ['Mode', info.Mode],
    ['Region', info.Region],
    ['Players', Players !== undefined && MaxPlayers ? `${Players}/${MaxPlayers}` : Players],
    ['Bots', info.Bots || undefined],
    ['Password', HasPassword === undefined ? undefined : HasPassword ? 'yes' : 'no'],
    ['Game port', info.Port],
    ['DQP port', a2s && dqpPortOf(a2s)],
    ['Tags', info.Tags?.join(', ')],
  ];
  return rows.filter(([, value]) => value !== undefined && value !== '');
}

function formatPlayers(players: readonly PlayerInfo[]): string {
  const pingTitle = players.some(({pingMs}) => pingMs !== undefined) ? 'PING' : '';
  return formatTable(
    [{title: 'PLAYER'}, ...['SCORE', 'TIME', pingTitle].map((title) => ({title, align: 'right' as const}))],
    players.map(({name, score, durationSeconds, pingMs, bot}) => [
      `${name || '(no name)'}${bot ? ' (bot)' : ''}`,
      score,
      formatDuration(durationSeconds),
      pingMs,
    ]),
  );
}

/** Servers send -1 for bots. */
function formatDuration(seconds = -1): string {
  if (!(seconds >= 0 && Number.isFinite(seconds))) return '';
  const twoDigits = (count: number): string => String(Math.floor(count % 60)).padStart(2, '0');
  return `${Math.floor(seconds / 3600)}:${twoDigits(seconds / 60)}:${twoDigits(seconds)}`;
}
