import type {JSX} from 'preact';
import {formatEndpoint} from '../../protocol/address.ts';
import type {AdminServer, ServerSelection} from '../../protocol/admin.ts';
import {formatNumber} from '../parts/format.ts';
import {Icon} from '../parts/icon.tsx';
import {ClippedText} from '../parts/server-text.tsx';

export type OnOpen = (server: AdminServer) => void;

/** Without `onOpen`, the names are not buttons. */
export function ServerRows({selection, onOpen}: {selection: ServerSelection; onOpen?: OnOpen}): JSX.Element {
  const {servers, total} = selection;
  return (
    <ul class="records">
      {servers.map((server) => (
        <ServerRow key={`${server.entry.ID} ${endpointOf(server)}`} server={server} onOpen={onOpen} />
      ))}
      {total > servers.length && <li class="hint">and {formatNumber(total - servers.length)} more</li>}
    </ul>
  );
}

function ServerRow({server, onOpen}: {server: AdminServer; onOpen: OnOpen | undefined}): JSX.Element {
  const {Name, Players, MaxPlayers, SQPStatus, IsOfficial} = server.entry;
  const name = <ClippedText text={Name} />;
  return (
    <li>
      <div class="subject">
        <div class="line">
          {onOpen ? (
            <button class="opener" onClick={() => onOpen(server)}>
              {name}
            </button>
          ) : (
            <b class="clip">{name}</b>
          )}
          {IsOfficial && <Icon name="official" label="Official" />}
        </div>
        <small>{[endpointOf(server), ...remarksOn(server)].join(' · ')}</small>
      </div>
      <span class="count">
        {Players ?? '–'}
        {MaxPlayers !== undefined && ` / ${MaxPlayers}`}
        <span class="screen-reader-only"> players</span>
      </span>
      <span class={`status ${SQPStatus}`}>{SQPStatus}</span>
    </li>
  );
}

export function endpointOf({address, port}: AdminServer): string {
  return address && port ? formatEndpoint(address, port) : (address ?? 'No address');
}

export function remarksOn({entry, isListed, lifetime, postedPlayers}: AdminServer): string[] {
  const remarks = [
    entry.Unlisted && 'unlisted',
    entry.HideAddress && 'hides its address',
    !isListed && 'off the list',
    lifetime === 'tracked' && 'tracked',
    lifetime === 'copy' && "the primary's",
    postedPlayers !== undefined && postedPlayers !== entry.Players && `posts ${postedPlayers} players`,
  ];
  return remarks.filter((remark) => typeof remark === 'string');
}
