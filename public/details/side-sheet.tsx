import type {ComponentChildren, JSX} from 'preact';
import {useLayoutEffect, useRef} from 'preact/hooks';
import {Icon} from '../parts/icon.tsx';
import {ServerText} from '../parts/server-text.tsx';

interface Props {
  title: string;
  buttons?: ComponentChildren;
  /** Stands below the title, and like it stays in view while the rest scrolls. */
  summary?: ComponentChildren;
  children?: ComponentChildren;
  onClose: () => void;
}

/** A modal dialog at the side of the window. */
export function SideSheet({title, buttons, summary, children, onClose}: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, []);

  // The sheet covers the dialog and has the scroll bar, so only the backdrop's events have the dialog as their
  // target. Closing waits for the click, which would otherwise go to the page underneath.
  const isPressedOutside = useRef(false);
  return (
    <dialog
      ref={dialog}
      class="details"
      aria-labelledby="details-title"
      onCancel={onClose}
      onPointerDown={({target}) => (isPressedOutside.current = target === dialog.current)}
      onClick={({target}) => isPressedOutside.current && target === dialog.current && onClose()}
    >
      <div class="sheet">
        <header>
          <h2 id="details-title" tabIndex={-1} autofocus>
            <ServerText text={title} />
          </h2>
          {buttons}
          <button class="icon-button" aria-label="Close" title="Close" onClick={onClose}>
            <Icon name="close" />
          </button>
          {summary}
        </header>
        {children}
      </div>
    </dialog>
  );
}

export function Section({heading, children}: {heading: string; children: ComponentChildren}): JSX.Element {
  return (
    <section>
      <h3>{heading}</h3>
      {children}
    </section>
  );
}
