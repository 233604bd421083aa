import type {JSX} from 'preact';
import {useEffect, useState} from 'preact/hooks';
import {messageOf} from '../../common/errors.ts';
import type {PlayerInfo} from '../../protocol/server-info.ts';
import {countOf, formatDuration, formatNumber} from '../parts/format.ts';
import {ClippedText, ServerText} from '../parts/server-text.tsx';
import {repeatWhileVisible} from '../state/repeat-while-visible.ts';
import {askServer, type LiveStatus, mayConnectTo} from './ask-server.ts';
import {DataTree} from './data-tree.tsx';

const REFRESH_MS = 5000;

/** The queries show the visitor's IP address to the game server, so they start only on request. */
export function LiveMatch({ip, port}: {ip: string; port: number}): JSX.Element {
  const [isWatching, setWatching] = useState(false);
  const [status, setStatus] = useState<LiveStatus>();
  const [failure, setFailure] = useState<string>();
  useEffect(() => {
    setStatus(undefined);
    if (!isWatching) return;
    setFailure(undefined);
    return repeatWhileVisible(REFRESH_MS, async (signal) => {
      try {
        setStatus(await askServer(ip, port, signal));
      } catch (error) {
        if (signal.aborted) return;
        setFailure(messageOf(error));
        setWatching(false);
      }
    });
  }, [isWatching, ip, port]);

  if (!mayConnectTo(ip)) {
    return (
      <p class="hint">
        This server offers live players over a plain connection, which an https page may not open.
      </p>
    );
  }
  const idleText = failure ?? 'Asks the server directly, so it sees your IP address.';
  return (
    <>
      <div class="ask">
        <p class={failure ? 'hint failure' : 'hint'} role="status">
          <ServerText text={status ? summaryOf(status) : isWatching ? 'Asking the server…' : idleText} />
        </p>
        <button class="button" onClick={() => setWatching(!isWatching)}>
          {isWatching ? 'Hide live players' : 'Show live players'}
        </button>
      </div>
      {status && <Match status={status} />}
    </>
  );
}

function summaryOf({people, bots, players: {length}}: LiveStatus): string {
  const present = `${countOf(people, 'player')}${bots > 0 ? ` and ${countOf(bots, 'bot')}` : ''} in the game.`;
  if (length === people + bots) return present;
  return `${present} Showing ${formatNumber(length)} of ${formatNumber(people + bots)} names.`;
}

function Match({status: {teams, players, round}}: {status: LiveStatus}): JSX.Element {
  return (
    <>
      {teams.length > 0 && (
        <ul class="teams" aria-label="Teams">
          {teams.map((team) => (
            <li>
              <ClippedText text={team.name} />
              <small>{countOf(team.players, 'player')}</small>
            </li>
          ))}
        </ul>
      )}
      {players.length > 0 && <Scoreboard players={players} />}
      {Object.keys(round).length > 0 && (
        <>
          <h3>Round</h3>
          <DataTree value={round} />
        </>
      )}
    </>
  );
}

function Scoreboard({players}: {players: PlayerInfo[]}): JSX.Element {
  return (
    <table class="scoreboard" aria-label="Players">
      <thead>
        <tr>
          {['Player', 'Score', 'Time', 'Ping'].map((heading) => (
            <th scope="col">{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {players.map(({name, bot, score, durationSeconds, pingMs}) => (
          <tr>
            <td>
              <span class="line">
                <ClippedText text={name} />
                {bot && <small class="tag">bot</small>}
              </span>
            </td>
            <td>{score}</td>
            <td>{durationSeconds !== undefined && formatDuration(durationSeconds)}</td>
            <td>{pingMs !== undefined && `${pingMs} ms`}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
