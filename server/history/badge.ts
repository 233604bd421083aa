import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import {withoutColorCodes} from '../../protocol/color-codes.ts';
import type {ServerHistory} from '../../protocol/server-history.ts';

const MAX_NAME_COLUMNS = 40;
/** The font is monospaced, because the width of any other cannot be known without the reader's copy of it. */
const COLUMN_PIXELS = 7;
const PADDING_PIXELS = 6;
const COLORS = {label: '#444', online: '#1a7f37', offline: '#c62828', unknown: '#6e6e6e'};

/** An image of a server's name and state, for a forum or a README. */
export function renderBadge(history: ServerHistory | undefined): string {
  // A server may have been banned for its name.
  const name = !history || history.Reason === 'banned' ? 'server' : withoutColorCodes(history.Entry.Name);
  const label = truncate(name, MAX_NAME_COLUMNS);
  const [state, color] = stateOf(history);
  const width = widthOf(label) + widthOf(state);
  return (
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="20" role="img" ` +
    'font-family="ui-monospace,Menlo,Consolas,DejaVu Sans Mono,monospace" font-size="11.5" text-anchor="middle">' +
    `<title>${escapeXml(`${label}: ${state}`)}</title>` +
    `${panel(label, 0, COLORS.label)}${panel(state, widthOf(label), color)}</svg>`
  );
}

function stateOf(history: ServerHistory | undefined): [text: string, color: string] {
  if (!history) return ['unknown', COLORS.unknown];
  const {SQPStatus, Players, MaxPlayers} = history.Entry;
  if (!history.IsListed || SQPStatus === 'offline') return ['offline', COLORS.offline];
  if (SQPStatus === 'pending') return ['checking', COLORS.unknown];
  if (Players === undefined) return ['online', COLORS.online];
  return [`${Players}${MaxPlayers ? `/${MaxPlayers}` : ''} online`, COLORS.online];
}

/** Each panel is an image of its own, which clips its text, so that no name can draw over the state. */
function panel(text: string, x: number, color: string): string {
  const width = widthOf(text);
  return (
    `<svg x="${x}" width="${width}" height="20"><rect width="${width}" height="20" fill="${color}"/>` +
    `<text x="${width / 2}" y="14" fill="#fff">${escapeXml(text)}</text></svg>`
  );
}

function widthOf(text: string): number {
  return stringWidth(text) * COLUMN_PIXELS + 2 * PADDING_PIXELS;
}

/** XML cannot hold controls, lone surrogates and noncharacters, not even as references. */
function escapeXml(text: string): string {
  return text
    .replace(/[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]/gu, '')
    .replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
}
