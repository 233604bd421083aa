import type {JSX} from 'preact';
import {useEffect, useState} from 'preact/hooks';
import {messageOf} from '../../common/errors.ts';
import {ClippedText, ForeignText} from '../parts/foreign-text.tsx';
import {countOf, formatDuration} from '../parts/wording.ts';
import {askServer, type LivePlayer, type LiveStatus, mayConnectTo} from './ask-server.ts';
import {DataTree} from './data-tree.tsx';

/** Asks the game server itself, and so only when the visitor says so. */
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
          <ForeignText text={request ? 'Asking the server…' : (failure ?? summary)} />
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

function Scoreboard({players}: {players: LivePlayer[]}): JSX.Element {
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
        {players.map(({name, isBot, score, seconds, pingMs}) => (
          <tr>
            <td>
              <span class="line">
                <ClippedText text={name} />
                {isBot && <small class="tag">bot</small>}
              </span>
            </td>
            <td>{score}</td>
            <td>{seconds !== undefined && formatDuration(seconds)}</td>
            <td>{pingMs !== undefined && `${pingMs} ms`}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
