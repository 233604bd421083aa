import type {JSX} from 'preact';
import {useEffect, useState} from 'preact/hooks';
import type {ListClient, ListEntry} from '../../sdk/list/index.ts';
import {CopyButton} from '../parts/copy-button.tsx';
import {repeatWhileVisible} from '../state/repeat-while-visible.ts';
import type {PageSite} from '../state/site.ts';
import {CheckHelp} from './check-help.tsx';
import {StatusLine, ServerDetails} from './server-details.tsx';
import {SideSheet} from './side-sheet.tsx';

/** Unlike the list, each answer comes from the master's database, and counts against a rate limit. */
const REFRESH_MS = 15_000;

const OUTCOMES = {
  asking: 'Looking the code up…',
  unknown:
    'No server has this code. Check its eight characters, and that the host is still running the game.',
  failed: 'The master server could not look the code up. Still trying.',
};

interface Props {
  code: string;
  client: ListClient;
  site: PageSite | undefined;
  onClose: () => void;
}

/** The details of the server that has a join code, which is in no list. */
export function CodeDialog({code, client, site, onClose}: Props): JSX.Element {
  const [answer, setAnswer] = useState<ListEntry | keyof typeof OUTCOMES>('asking');
  const isUnknown = answer === 'unknown';
  useEffect(() => {
    // Asking again for a wrong code would look like guessing to the master.
    if (isUnknown) return;
    return repeatWhileVisible(REFRESH_MS, async () =>
      setAnswer((await client.join(code).catch(() => 'failed' as const)) ?? 'unknown'),
    );
  }, [isUnknown]);

  const server = typeof answer === 'string' ? undefined : answer;
  return (
    <SideSheet
      title={server?.Name ?? 'Join by code'}
      onClose={onClose}
      buttons={server && <CopyButton icon="link" label="Copy link" text={location.href} />}
      summary={
        <div role="status">
          {typeof answer === 'string' ? OUTCOMES[answer] : <StatusLine server={answer} isOutdated={false} />}
        </div>
      }
    >
      {server && <CheckHelp server={server} />}
      {server && <ServerDetails {...{server, client, site}} isListed />}
    </SideSheet>
  );
}
