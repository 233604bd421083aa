import type {JSX} from 'preact';
import {withoutColorCodes} from '../../protocol/color-codes.ts';
import {harmless} from '../../protocol/text.ts';

/** What the page shows for a text that a game server wrote. */
export function displayText(text: string): string {
  return harmless(withoutColorCodes(text));
}

/** Such a text, isolated so that its direction cannot reorder what stands around it. */
export function ServerText({text}: {text: string}): JSX.Element {
  return <bdi>{displayText(text)}</bdi>;
}

/** One line of such text, cut off with an ellipsis if it does not fit. */
export function ClippedText({text = ''}: {text: string | undefined}): JSX.Element {
  const shown = displayText(text);
  return (
    <bdi class="clip" title={shown}>
      {shown}
    </bdi>
  );
}
