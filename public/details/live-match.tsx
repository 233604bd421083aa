import type {JSX} from 'preact';
import {useEffect, useState} from 'preact/hooks';
import {messageOf} from '../../common/errors.ts';
import type {PlayerInfo} from '../../protocol/server-info.ts';
import {ClippedText, ServerText} from '../parts/server-text.tsx';
import {countOf, formatDuration} from '../parts/format.ts';
import {askServer, type LiveStatus, mayConnectTo} from './ask-server.ts';
import {DataTree} from './data-tree.tsx';

/** The query shows the visitor's IP address to the game server, so it is made only on request. */
export function LiveMatch({ip, port}: {ip: string; port: number}): JSX.Element {
  const [request, setRequest] = useState<AbortController>();
  const [status, setStatus] = useState<LiveStatus>();
  const [failure, setFailure] = useState<string>();
  useEffect(() => () => request?.abort(), [request]);

  async function ask(): Promise<void> {
    if (request) return;
    const controller = new AbortController();
    setRequest(controller);
    setFailure(undefined);
    await askServer(ip, port, controller.signal).then(setStatus, (error) => setFailure(messageOf(error)));
    setRequest(undefined);
  }

  if (!mayConnectTo(ip)) {
    return (
      <p class="hint">
        This server offers live players over a plain connection, which an https page may not open.
      </p>
    );
  }
  const summary = status
    ? `${countOf(status.playerCount, 'player')} in the game.`
    : 'Asks the server directly, so it sees your IP address.';
  return (
    <>
      <div class="ask">
        <p class={failure ? 'hint failure' : 'hint'} role="status">
          <ServerText text={request ? 'Asking the server…' : (failure ?? summary)} />
        </p>
        <button class="button" aria-disabled={request !== undefined} onClick={() => void ask()}>
          {status ? 'Refresh' : 'Show live players'}
        </button>
      </div>
      {status && <Match status={status} />}
    </>
  );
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
