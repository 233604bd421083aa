import type {ComponentChildren, JSX} from 'preact';
import {useEffect, useState} from 'preact/hooks';
import {Icon} from './icon.tsx';

const CONFIRMATION_MS = 2000;

interface Props {
  text: string;
  label: string;
  icon?: 'copy' | 'link';
}

export function CopyButton({text, label, icon = 'copy'}: Props): JSX.Element {
  const [outcome, setOutcome] = useState<'Copied' | 'Could not copy'>();
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(undefined), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  return (
    <span class="copy">
      <button
        class="icon-button"
        aria-label={label}
        title={label}
        onClick={() => setOutcome(copy(text) ? 'Copied' : 'Could not copy')}
      >
        <Icon name={outcome === 'Copied' ? 'check' : icon} />
      </button>
      <span role="status">{outcome}</span>
    </span>
  );
}

/** A line of code or an address, with a button that copies it. */
export function Snippet({text, label, children}: Props & {children?: ComponentChildren}): JSX.Element {
  return (
    <p class="snippet">
      <code>{text}</code>
      {children}
      <CopyButton text={text} label={label} />
    </p>
  );
}

/** Uses the copy event, since `navigator.clipboard` is missing on a master that is served over http. */
function copy(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  };
  document.addEventListener('copy', fill);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  return copied;
}
