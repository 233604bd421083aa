import type {JSX} from 'preact';
import type {AdminServer, ServerSelection} from '../../protocol/admin.ts';
import {Description} from '../details/description.tsx';
import {History} from '../details/history.tsx';
import {Section, SideSheet} from '../details/side-sheet.tsx';
import {countOf, formatMoment} from '../parts/format.ts';
import {ServerText} from '../parts/server-text.tsx';
import {useServerHistory} from '../state/server-history.ts';
import {serversPath} from './api.ts';
import {nameTarget} from './name-target.ts';
import {endpointOf, type OnOpen, remarksOn, ServerRows} from './server-rows.tsx';
import {Problem, useReading} from './use-request.tsx';

const SHOWN_NEIGHBOURS = 30;
const MASTER = new URL('..', location.href).href.slice(0, -1);

interface Props {
  server: AdminServer;
  onOpen: OnOpen;
  onBan: (target: string) => void;
  onClose: () => void;
}

export function ServerSheet({server, onOpen, onBan, onClose}: Props): JSX.Element {
  const {entry, address, range, hostname, key} = server;
  const neighbours = useReading<ServerSelection>(range && serversPath({target: range}, SHOWN_NEIGHBOURS));
  const history = useServerHistory(MASTER, entry.ID, server.isListed);
  const targets = {
    ID: entry.ID,
    Address: address,
    Range: range,
    Name: nameTarget(entry.Name),
    'Host name': hostname && `host:${hostname}`,
  };
  const facts = {
    Address: endpointOf(server),
    'Host name': hostname,
    ID: entry.ID,
    Status: [entry.SQPStatus, ...remarksOn(server)].join(', '),
    Players: entry.Players?.toString(),
    'Last post': formatMoment(Date.parse(entry.LastSeen)),
    Game: entry.Game,
    Map: entry.Map,
    Country: entry.Country,
    Key: key,
    Tags: entry.Tags?.join(', '),
  };
  return (
    <SideSheet title={entry.Name} onClose={onClose}>
      <Section heading="Ban by">
        <div class="tag-list">
          {present(targets).map(([label, target]) => (
            <button key={label} class="chip" onClick={() => onBan(target)}>
              {label}
            </button>
          ))}
        </div>
      </Section>
      <dl class="facts">
        {present(facts).map(([label, text]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              <ServerText text={text} />
            </dd>
          </div>
        ))}
      </dl>
      {entry.Description && (
        <Section heading="Description">
          <Description source={entry.Description} />
        </Section>
      )}
      <History answer={history} />
      <Problem text={neighbours.problem} />
      {neighbours.reply && (
        <Section heading={`Neighbours: ${countOf(neighbours.reply.total, 'server')} in ${range}`}>
          <ServerRows selection={neighbours.reply} onOpen={onOpen} />
        </Section>
      )}
    </SideSheet>
  );
}

function present(table: Record<string, string | undefined>): [string, string][] {
  return Object.entries(table).filter((pair): pair is [string, string] => Boolean(pair[1]));
}
