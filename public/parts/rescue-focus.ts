/**
 * When the focused element is removed, a browser drops the focus, and a keyboard user must start again from
 * the top of the page. This gives the focus to the nearest ancestor that is left.
 */
export function rescueFocus(root: Document | ShadowRoot): void {
  /** The focused element, and then its ancestors. */
  let path: HTMLElement[] = [];
  root.addEventListener('focusin', (event) => {
    path = event.composedPath().filter((target) => target instanceof HTMLElement);
  });
  // A removal also causes this event, but by the next task the observer below has dealt with that.
  root.addEventListener('focusout', () => setTimeout(() => root.activeElement === path[0] || (path = [])));

  new MutationObserver(() => {
    if (path[0]?.isConnected !== false || document.activeElement !== document.body) return;
    const ancestor = path.find(({isConnected}) => isConnected);
    if (!ancestor || ancestor === document.body) return;
    ancestor.tabIndex = -1;
    ancestor.addEventListener('blur', () => ancestor.removeAttribute('tabindex'), {once: true});
    ancestor.focus({preventScroll: true});
  }).observe(root, {childList: true, subtree: true});
}
