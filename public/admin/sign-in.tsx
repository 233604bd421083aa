import type {JSX} from 'preact';
import {useState} from 'preact/hooks';
import {signIn} from './api.ts';
import {Problem, useAction} from './use-request.tsx';

export function SignIn(): JSX.Element {
  const [token, setToken] = useState('');
  const {problem, run} = useAction();
  function submit(event: Event): void {
    event.preventDefault();
    run(() => signIn(token.trim()));
  }
  return (
    <form class="card sign-in" onSubmit={submit}>
      <h2>Sign in</h2>
      <label class="field">
        Token
        <input
          type="password"
          autocomplete="current-password"
          required
          autofocus
          value={token}
          onInput={({currentTarget}) => setToken(currentTarget.value)}
        />
      </label>
      <p class="hint">
        The master's operator makes a token with <code>muster admin add NAME</code>.
      </p>
      <Problem text={problem} />
      <button class="button strong">Sign in</button>
    </form>
  );
}
