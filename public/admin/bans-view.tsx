import type {JSX} from 'preact';
import {useState} from 'preact/hooks';
import type {AdminBan} from '../../protocol/admin.ts';
import {harmless} from '../../protocol/text.ts';
import {fold} from '../../sdk/list/fold.ts';
import {countOf, formatNumber} from '../parts/format.ts';
import {ask} from './api.ts';
import {describeEnd, formatDate} from './dates.ts';
import {SearchField} from './search-field.tsx';
import {Problem, useAction, useReading} from './use-request.tsx';

const SHOWN_BANS = 200;

export function BansView({onLifted}: {onLifted: (message: string) => void}): JSX.Element {
  const [search, setSearch] = useState('');
  const {reply, problem} = useReading<{bans: AdminBan[]}>('bans');
  const lifting = useAction();
  const wanted = fold(search).trim();
  const bans = reply?.bans
    .filter(({target, reason, moderator}) => fold([target, reason, moderator].join('\n')).includes(wanted))
    .sort((one, other) => (other.id ?? 0) - (one.id ?? 0));

  function lift({id, target}: AdminBan): void {
    lifting.run(async () => {
      await ask(`bans/${id}`, {method: 'DELETE'});
      onLifted(`The ban of ${target} is lifted.`);
    });
  }

  return (
    <>
      <SearchField label="Search the bans" value={search} onChange={setSearch} />
      <Problem text={lifting.problem ?? problem} />
      {bans && (
        <section class="card">
          <header>
            <h2>{countOf(bans.length, 'ban')} in force</h2>
          </header>
          <ul class="records">
            {bans.slice(0, SHOWN_BANS).map((ban) => (
              <BanRow key={ban.id ?? ban.target} ban={ban} onLift={() => lift(ban)} />
            ))}
            {bans.length > SHOWN_BANS && (
              <li class="hint">and {formatNumber(bans.length - SHOWN_BANS)} more</li>
            )}
          </ul>
        </section>
      )}
    </>
  );
}

function BanRow({ban, onLift}: {ban: AdminBan; onLift: () => void}): JSX.Element {
  const {id, target, reason, until, moderator, addedAt} = ban;
  return (
    <li>
      <div class="subject">
        <code>{target}</code>
        {reason && <p dir="auto">{harmless(reason)}</p>}
        <small>
          {addedAt ? (
            <>
              <bdi>{moderator}</bdi>, {formatDate(addedAt)}
            </>
          ) : (
            "In the operator's bans.json"
          )}{' '}
          · {describeEnd(until)}
        </small>
      </div>
      {id !== undefined && (
        <button class="chip" aria-label={`Lift ${target}`} onClick={onLift}>
          Lift
        </button>
      )}
    </li>
  );
}
