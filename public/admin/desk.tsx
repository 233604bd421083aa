import type {JSX} from 'preact';
import {useEffect, useState} from 'preact/hooks';
import type {AdminServer} from '../../protocol/admin.ts';
import {AuditView} from './audit-view.tsx';
import {BanSheet} from './ban-sheet.tsx';
import {BansView} from './bans-view.tsx';
import {useCloseOnBack} from './close-on-back.ts';
import {KeysView} from './keys-view.tsx';
import {ServerSheet} from './server-sheet.tsx';
import {ServersView, SuspectsView} from './servers-view.tsx';
import {Edition} from './use-request.tsx';

const VIEWS = {servers: 'Servers', suspects: 'Suspects', bans: 'Bans', keys: 'Keys', log: 'Audit log'};
/** The API takes a banned server off the list within this time. */
const ENFORCED_MS = 1000;

/** What a moderator sees once signed in. The URL's fragment names the view. */
export function Desk(): JSX.Element {
  const view = useView();
  const [edition, setEdition] = useState(0);
  const [server, setServer] = useState<AdminServer>();
  const [target, setTarget] = useState<string>();
  const [outcome, setOutcome] = useState('');
  const refresh = (): void => setEdition((last) => last + 1);
  useEffect(() => setOutcome(''), [view]);
  useCloseOnBack(server !== undefined || target !== undefined, closeSheets);

  function closeSheets(): void {
    setServer(undefined);
    setTarget(undefined);
  }

  function finish(message: string): void {
    closeSheets();
    setOutcome(message);
    refresh();
    setTimeout(refresh, ENFORCED_MS);
  }

  return (
    <Edition.Provider value={edition}>
      <div class="desk-bar">
        <nav aria-label="Views">
          {Object.entries(VIEWS).map(([name, label]) => (
            <a key={name} href={`#${name}`} aria-current={name === view ? 'page' : undefined}>
              {label}
            </a>
          ))}
        </nav>
        <button class="button" onClick={refresh}>
          Refresh
        </button>
        <button class="button strong" onClick={() => setTarget('')}>
          New ban
        </button>
      </div>
      <p class="outcome" role="status">
        {outcome}
      </p>
      {view === 'servers' && <ServersView onOpen={setServer} />}
      {view === 'suspects' && <SuspectsView onOpen={setServer} onBan={setTarget} />}
      {view === 'bans' && <BansView onLifted={finish} />}
      {view === 'keys' && <KeysView />}
      {view === 'log' && <AuditView />}
      {server && target === undefined && (
        <ServerSheet
          key={`${server.entry.ID} ${server.address}`}
          server={server}
          onOpen={setServer}
          onBan={setTarget}
          onClose={() => setServer(undefined)}
        />
      )}
      {target !== undefined && (
        <BanSheet suggested={target} onBanned={finish} onClose={() => setTarget(undefined)} />
      )}
    </Edition.Provider>
  );
}

function useView(): string {
  const read = (): string =>
    Object.hasOwn(VIEWS, location.hash.slice(1)) ? location.hash.slice(1) : 'servers';
  const [view, setView] = useState(read);
  useEffect(() => {
    const follow = (): void => setView(read());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return view;
}
