import {type JSX, render} from 'preact';
import {useEffect, useState} from 'preact/hooks';
import {ThemeButton} from '../page/masthead.tsx';
import {onSignInChange, signedInAs, signOut} from './api.ts';
import {Desk} from './desk.tsx';
import {SignIn} from './sign-in.tsx';

function AdminPage(): JSX.Element {
  const [moderator, setModerator] = useState(signedInAs);
  useEffect(() => onSignInChange(() => setModerator(signedInAs())), []);
  return (
    <>
      <header class="masthead">
        <img src="favicon.svg" alt="" width="32" height="32" />
        <h1>Moderation</h1>
        {moderator && (
          <>
            <bdi class="clip who">{moderator}</bdi>
            <button class="link-button" onClick={signOut}>
              Sign out
            </button>
          </>
        )}
        <ThemeButton />
      </header>
      <main>{moderator ? <Desk /> : <SignIn />}</main>
    </>
  );
}

render(<AdminPage />, document.body);
