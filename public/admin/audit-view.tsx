import type {JSX} from 'preact';
import {useState} from 'preact/hooks';
import {AUDIT_PAGE_SIZE, type AuditEntry} from '../../protocol/admin.ts';
import {countOf} from '../parts/format.ts';
import {ServerText} from '../parts/server-text.tsx';
import {describeEnd, formatDate} from './dates.ts';
import {Problem, useReading} from './use-request.tsx';

const VERBS: Record<AuditEntry['action'], string> = {
  sign_in: 'signed in',
  ban: 'banned',
  lift: 'lifted the ban of',
  add_moderator: 'added the moderator',
  remove_moderator: 'removed the moderator',
};

export function AuditView(): JSX.Element {
  // For each page that was left for an older one, the ID of its last entry.
  const [turned, setTurned] = useState<number[]>([]);
  const {reply, problem} = useReading<{entries: AuditEntry[]}>(`audit?before=${turned.at(-1) ?? ''}`);
  const lastOfFullPage = reply?.entries[AUDIT_PAGE_SIZE - 1];
  return (
    <>
      <Problem text={problem} />
      <section class="card">
        <header>
          <h2>Who did what</h2>
          {turned.length > 0 && (
            <button class="chip" onClick={() => setTurned(turned.slice(0, -1))}>
              Newer
            </button>
          )}
          {lastOfFullPage && (
            <button class="chip" onClick={() => setTurned([...new Set([...turned, lastOfFullPage.id])])}>
              Older
            </button>
          )}
        </header>
        <ul class="records">
          {reply?.entries.map((entry) => (
            <AuditRow key={entry.id} entry={entry} />
          ))}
        </ul>
      </section>
    </>
  );
}

function AuditRow({entry}: {entry: AuditEntry}): JSX.Element {
  const {at, moderator, address, action, target, reason, until, hits = 0, names = []} = entry;
  return (
    <li>
      <div class="subject">
        <p class="audit-action">
          {moderator ? (
            <b>
              <bdi>{moderator}</bdi>
            </b>
          ) : (
            'The operator'
          )}{' '}
          {VERBS[action]} {target && <code>{target}</code>}
        </p>
        {reason && <p dir="auto">{reason}</p>}
        {action === 'ban' && (
          <p class="hint">
            It hit {countOf(hits, 'server')}{' '}
            {names.map((name, index) => (
              <span key={index} class="tag">
                <ServerText text={name} />
              </span>
            ))}
          </p>
        )}
        <small>
          {formatDate(at)}
          {address && ` · from ${address}`}
          {action === 'ban' && ` · ${describeEnd(until)}`}
        </small>
      </div>
    </li>
  );
}
