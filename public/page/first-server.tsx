import type {JSX} from 'preact';
import {Snippet} from '../parts/copy-button.tsx';
import {formatDuration} from '../parts/format.ts';

export function FirstServer({master, timeoutSeconds}: {master: string; timeoutSeconds: number}): JSX.Element {
  const heartbeat = JSON.stringify({Port: 7777, Name: 'My first server', QueryProtocol: 'none'});
  // The demo fills only a master on its own machine.
  const isLocal = /^(localhost|127[.\d]+|\[::1])$/.test(location.hostname);
  return (
    <section class="card blank">
      <img src="favicon.svg" alt="" width="44" height="44" />
      <h2>No servers right now</h2>
      <p>
        Do you host one? A game server joins this list by posting a heartbeat. Run this where the game runs,
        and it appears here within seconds.
      </p>
      <Snippet text={`curl -d '${heartbeat}' '${master}/heartbeat?mend=1'`} label="Copy the curl command" />
      <p>
        One heartbeat lists a server for {formatDuration(timeoutSeconds)}. A real server keeps posting, so
        that one that has crashed drops out.
      </p>
      {isLocal && (
        <>
          <p>To try the page with simulated servers, run this in the folder where Muster is installed:</p>
          <Snippet text={`npx muster demo --master ${master}`} label="Copy the demo command" />
        </>
      )}
    </section>
  );
}
