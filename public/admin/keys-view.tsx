import type {JSX} from 'preact';
import type {AdminKey} from '../../protocol/admin.ts';
import {harmless} from '../../protocol/text.ts';
import {countOf} from '../parts/format.ts';
import {formatDate} from './dates.ts';
import {Problem, useReading} from './use-request.tsx';

export function KeysView(): JSX.Element {
  const {reply, problem} = useReading<{keys: AdminKey[]}>('keys');
  return (
    <>
      <p class="hint">
        A key makes its servers official. The operator adds one with <code>muster key add --label TEXT</code>.
      </p>
      <Problem text={problem} />
      {reply && (
        <section class="card">
          <header>
            <h2>{countOf(reply.keys.length, 'key')}</h2>
          </header>
          <ul class="records">
            {reply.keys.map(({fingerprint, label, lastUsed}) => (
              <li key={fingerprint}>
                <div class="subject">
                  <b dir="auto">{harmless(label ?? 'No label')}</b>
                  <small>{lastUsed ? `Last used ${formatDate(lastUsed)}` : 'No use is recorded'}</small>
                </div>
                <code>{fingerprint}</code>
              </li>
            ))}
          </ul>
        </section>
      )}
    </>
  );
}
