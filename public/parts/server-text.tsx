import type {JSX} from 'preact';
import {harmless} from '../../protocol/text.ts';

/** Text that a game server wrote, isolated so that its direction cannot reorder what stands around it. */
export function ServerText({
  text,
  class: className,
}: {
  text: string | undefined;
  class?: string;
}): JSX.Element {
  return <bdi class={className}>{harmless(text ?? '')}</bdi>;
}

/** One line of such text, cut off with an ellipsis if it does not fit. */
export function ClippedText({text = ''}: {text: string | undefined}): JSX.Element {
  const shown = harmless(text);
  return (
    <bdi class="clip" title={shown}>
      {shown}
    </bdi>
  );
}
