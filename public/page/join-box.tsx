import type {JSX} from 'preact';
import {useState} from 'preact/hooks';

export function JoinBox({onJoin}: {onJoin: (code: string) => void}): JSX.Element {
  const [code, setCode] = useState('');
  function submit(event: Event): void {
    event.preventDefault();
    if (code.trim()) onJoin(code.trim());
  }
  return (
    <form class="search join-box" onSubmit={submit}>
      <input
        aria-label="Join by code"
        placeholder="Join by code"
        autocomplete="off"
        autocapitalize="characters"
        enterkeyhint="go"
        spellcheck={false}
        required
        value={code}
        onInput={({currentTarget}) => setCode(currentTarget.value)}
      />
      <button class="link-button">Find</button>
    </form>
  );
}
