import type {JSX} from 'preact';
import {useState} from 'preact/hooks';
import {type AdminBan, MAX_REASON_LENGTH, type ServerSelection} from '../../protocol/admin.ts';
import {Section, SideSheet} from '../details/side-sheet.tsx';
import {countOf} from '../parts/format.ts';
import {ask, serversPath} from './api.ts';
import {ServerRows} from './server-rows.tsx';
import {Problem, TYPING_PAUSE_MS, useAction, useReading} from './use-request.tsx';

const SHOWN_HITS = 50;
const HOURS = {
  'In an hour': 1,
  'In a day': 24,
  'In a week': 168,
  'In 30 days': 720,
  'In a year': 8760,
  Never: 0,
};

interface Props {
  suggested: string;
  onBanned: (message: string) => void;
  onClose: () => void;
}

/** The form for a ban. It cannot be sent until it shows whom that very target would hit. */
export function BanSheet({suggested, onBanned, onClose}: Props): JSX.Element {
  const [target, setTarget] = useState(suggested);
  const [reason, setReason] = useState('');
  const [hours, setHours] = useState(HOURS['In a week']);
  const hits = useReading<ServerSelection>(
    target.trim() ? serversPath({target}, SHOWN_HITS) : undefined,
    TYPING_PAUSE_MS,
  );
  const shown = hits.isCurrent ? hits.reply : undefined;
  const {problem, run} = useAction();

  function submit(event: Event): void {
    event.preventDefault();
    const until = hours > 0 ? new Date(Date.now() + hours * 3_600_000).toISOString() : undefined;
    run(async () => {
      const ban = await ask<AdminBan>('bans', {method: 'POST', body: {target, reason, until}});
      onBanned(`${ban.target} is banned.`);
    });
  }

  return (
    <SideSheet title="New ban" onClose={onClose}>
      <form onSubmit={submit}>
        <label class="field">
          Target
          <input
            required
            autocapitalize="off"
            spellcheck={false}
            aria-describedby="target-forms"
            value={target}
            onInput={({currentTarget}) => setTarget(currentTarget.value)}
          />
        </label>
        <p class="hint" id="target-forms">
          An ID, an address, a range such as <code>203.0.113.0/24</code>, <code>name:*word*</code> or{' '}
          <code>host:*.example.com</code>. A name pattern also covers descriptions and tags.
        </p>
        <label class="field">
          Reason, which the server is told
          <input
            maxLength={MAX_REASON_LENGTH}
            value={reason}
            onInput={({currentTarget}) => setReason(currentTarget.value)}
          />
        </label>
        <label class="field">
          Ends
          <select value={hours} onChange={({currentTarget}) => setHours(Number(currentTarget.value))}>
            {Object.entries(HOURS).map(([label, value]) => (
              <option key={label} value={value}>
                {label}
              </option>
            ))}
          </select>
        </label>
        <Problem text={problem} />
        <button class="button strong danger" disabled={!shown}>
          {shown?.total ? `Ban ${countOf(shown.total, 'server')}` : 'Ban'}
        </button>
      </form>
      <Section heading="Whom it would hit">
        <p role="status">{hits.isCurrent ? (hits.problem ?? describeHits(shown)) : 'Looking…'}</p>
        {shown && <ServerRows selection={shown} />}
      </Section>
    </SideSheet>
  );
}

function describeHits(hits: ServerSelection | undefined): string {
  if (!hits) return 'Enter a target.';
  if (hits.total === 0) return 'No server now. The ban would apply to those that post later.';
  return `${countOf(hits.total, 'server')}${hits.official > 0 ? `, ${hits.official} of them official` : ''}.`;
}
