import type {JSX} from 'preact';
import type {ListEntry} from '../../protocol/list.ts';
import {isQueryProtocol, transportOf} from '../../protocol/query-protocols.ts';
import {ClippedText} from './server-text.tsx';
import {Icon} from './icon.tsx';
import {countryFlag, countryName} from './format.ts';

const STATUS_LABELS = {online: 'Online', pending: 'Checking', offline: 'Offline'};

export const OWN_WORD =
  'This server is online on its own word: it keeps posting, but the master does not check it.';

export function isOnOwnWord({SQPStatus, QueryProtocol}: ListEntry): boolean {
  // A protocol that is newer than this page is checked all the same.
  return SQPStatus === 'online' && isQueryProtocol(QueryProtocol) && transportOf(QueryProtocol) === 'none';
}

export function Status({server}: {server: ListEntry}): JSX.Element {
  return isOnOwnWord(server) ? (
    <span class="status unchecked" title={OWN_WORD}>
      Says online
    </span>
  ) : (
    <span class={`status ${server.SQPStatus}`}>{STATUS_LABELS[server.SQPStatus]}</span>
  );
}

export function AccessIcons({server}: {server: ListEntry}): JSX.Element {
  return (
    <>
      {server.IsOfficial && <Icon name="official" label="Official" />}
      {server.HasPassword && <Icon name="lock" label="Needs a password" />}
    </>
  );
}

export function PlayersBar({server}: {server: ListEntry}): JSX.Element {
  const {Players = 0, MaxPlayers = 0, Bots = 0} = server;
  const share = MaxPlayers > 0 ? Math.min(1, Players / MaxPlayers) : 0;
  return (
    <span class={`players ${share === 1 ? 'full' : Players === 0 ? 'vacant' : ''}`}>
      <span class="clip">
        <b>{Players}</b>
        {MaxPlayers > 0 && ` / ${MaxPlayers}`}
      </span>
      {Bots > 0 && <small class="clip">{`+${Bots} ${Bots === 1 ? 'bot' : 'bots'}`}</small>}
      <span class="bar">
        <span style={{width: `${share * 100}%`}} />
      </span>
    </span>
  );
}

/** The region in the host's own words, or else the country that the master looked up. */
function placeOf({Region, Country}: ListEntry): string | undefined {
  return Region ?? (Country && countryName(Country));
}

export function Place({server}: {server: ListEntry}): JSX.Element {
  const {Country} = server;
  return (
    <>
      {Country && (
        <span class="flag" role="img" aria-label={countryName(Country)} title={countryName(Country)}>
          {countryFlag(Country)}
        </span>
      )}
      <ClippedText text={placeOf(server)} />
    </>
  );
}
