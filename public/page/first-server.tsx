import type {JSX} from 'preact';
import {CopyButton} from '../parts/copy-button.tsx';

export function FirstServer({master}: {master: string}): JSX.Element {
  const heartbeat = JSON.stringify({Port: 7777, Name: 'My first server'});
  // The demo fills only a master on its own machine.
  const isLocal = /^(localhost|127[.\d]+|\[::1])$/.test(location.hostname);
  return (
    <section class="card blank">
      <img src="favicon.svg" alt="" width="44" height="44" />
      <h2>No servers yet</h2>
      <p>
        A game server joins this list by posting a heartbeat. Run this where the game runs, and it appears
        here within seconds.
      </p>
      <Command text={`curl -d '${heartbeat}' ${master}/heartbeat`} label="Copy the curl command" />
      {isLocal && (
        <>
          <p>Or try the page out with simulated servers:</p>
          <Command text={`muster demo --master ${master}`} label="Copy the demo command" />
        </>
      )}
    </section>
  );
}

function Command({text, label}: {text: string; label: string}): JSX.Element {
  return (
    <p class="snippet">
      <code>{text}</code>
      <CopyButton text={text} label={label} />
    </p>
  );
}
