import type {JSX} from 'preact';
import {useState} from 'preact/hooks';
import type {ServerSelection, SuspectGroup} from '../../protocol/admin.ts';
import {countOf} from '../parts/format.ts';
import {ServerText} from '../parts/server-text.tsx';
import {serversPath} from './api.ts';
import {nameTarget} from './name-target.ts';
import {SearchField} from './search-field.tsx';
import {type OnOpen, ServerRows} from './server-rows.tsx';
import {Problem, TYPING_PAUSE_MS, useReading} from './use-request.tsx';

const SHOWN_SERVERS = 100;
const SUSPICIONS: Record<SuspectGroup['suspicion'], string> = {
  same_name: 'Many servers with the name',
  same_range: 'Many servers in',
  contradicted_count: 'Far more players posted than the checker finds',
  unmoving_count: 'The same number of players for six hours or more',
};

export function ServersView({onOpen}: {onOpen: OnOpen}): JSX.Element {
  const [search, setSearch] = useState('');
  const {reply, problem} = useReading<ServerSelection>(serversPath({search}, SHOWN_SERVERS), TYPING_PAUSE_MS);
  return (
    <>
      <SearchField label="Search by name, address or ID" value={search} onChange={setSearch} />
      <Problem text={problem} />
      {reply && (
        <section class="card">
          <header>
            <h2>{countOf(reply.total, 'server')}</h2>
          </header>
          <ServerRows selection={reply} onOpen={onOpen} />
        </section>
      )}
    </>
  );
}

export function SuspectsView({
  onOpen,
  onBan,
}: {
  onOpen: OnOpen;
  onBan: (target: string) => void;
}): JSX.Element {
  const {reply, problem} = useReading<{suspects: SuspectGroup[]}>('suspects');
  return (
    <>
      <p class="hint">
        Each of these signs also has innocent causes. Nothing here is banned unless you ban it.
      </p>
      <Problem text={problem} />
      {reply?.suspects.length === 0 && <p class="card blank">No server looks suspect.</p>}
      {reply?.suspects.map(({suspicion, shared, ...selection}) => (
        <section class="card" key={`${suspicion} ${shared}`}>
          <header>
            <h2>
              {SUSPICIONS[suspicion]} {shared && <ServerText text={shared} />}{' '}
              <small>{countOf(selection.total, 'server')}</small>
            </h2>
            {shared && (
              <button
                class="chip"
                onClick={() => onBan(suspicion === 'same_name' ? `${nameTarget(shared)}*` : shared)}
              >
                Ban…
              </button>
            )}
          </header>
          <ServerRows selection={selection} onOpen={onOpen} />
        </section>
      ))}
    </>
  );
}
