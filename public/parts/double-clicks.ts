/**
 * The first click of a double click can put something else under the pointer, such as a dialog's backdrop or
 * the next row. This drops the second click in that case, since it was not meant for what it hit.
 */
export function ignoreStrayDoubleClicks(): void {
  let firstTarget: EventTarget | null = null;
  function check(event: MouseEvent): void {
    if (event.detail === 1) firstTarget = event.target;
    if (event.detail <= 1 || event.target === firstTarget) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener('mousedown', check, {capture: true});
  addEventListener('click', check, {capture: true});
}
