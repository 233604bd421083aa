import type {RefObject} from 'preact';
import {useLayoutEffect} from 'preact/hooks';

/** Restores the focus and the selection, which a row loses when it is moved within the DOM. */
export function useKeptFocus(container: RefObject<HTMLElement>): void {
  const focused = container.current?.querySelector<HTMLElement>(':focus');
  const {anchorNode, anchorOffset = 0, focusNode, focusOffset = 0, isCollapsed} = getSelection() ?? {};
  useLayoutEffect(() => {
    if (focused && !focused.matches(':focus')) focused.focus({preventScroll: true});
    if (isCollapsed || !anchorNode || !focusNode) return;
    const ends = [anchorNode, focusNode];
    const now = getSelection();
    const isIntact = now?.anchorNode === anchorNode && now.focusNode === focusNode;
    if (!isIntact && ends.every((node) => container.current?.contains(node))) {
      const within = (node: Node, offset: number): number =>
        Math.min(offset, node.nodeValue?.length ?? node.childNodes.length);
      now?.setBaseAndExtent(
        anchorNode,
        within(anchorNode, anchorOffset),
        focusNode,
        within(focusNode, focusOffset),
      );
    }
  });
}
