import assert from 'node:assert/strict';
import {isDeepStrictEqual} from 'node:util';
import axe from 'axe-core';
import {openTab, startChromium} from './chromium.ts';
import {until} from './wait.ts';

/** The options of a tab on a small phone. */
export const PHONE = {viewport: {width: 360, height: 740}, hasTouch: true, isMobile: true};

/**
 * One browser for all the tests of a file, started beside `setUp(file)`, where `file.teardown` runs after the
 * last test. Returns `visit(t, url, options)`, whose tab fails the test on a script error or a CSP violation.
 */
export function shareBrowser(test, setUp) {
  const teardowns = [];
  const file = {teardown: (action) => teardowns.push(action)};
  let browser;
  test.before(async () => ([browser] = await Promise.all([startChromium(file), setUp(file)])));
  test.after.always(() => Promise.all(teardowns.map((action) => action())));

  return async function visit(t, url, {prepare, ...options} = {}) {
    const tab = await openTab(t, browser, options);
    const faults = [];
    tab.on('pageerror', (error) => faults.push(error.stack));
    tab.on(
      'console',
      (line) => /Content.Security.Policy|Trusted/i.test(line.text()) && faults.push(line.text()),
    );
    t.teardown(() => assert.deepEqual(faults, []));
    await prepare?.(tab);
    await tab.goto(url);
    return tab;
  };
}

/** Asserts that `read()` eventually returns `expected`. */
export async function settles(t, read, expected) {
  let last;
  await until(async () => isDeepStrictEqual((last = await read()), expected)).catch(() => {});
  t.deepEqual(last, expected);
}

/** The names in the rows that are drawn. */
export function namesIn(scope) {
  return scope.locator('[data-id] a').allTextContents();
}

export function rowOf(scope, name) {
  return scope.locator('[data-id]').filter({hasText: name});
}

/** Waits for `condition`. To skip the pause between polls, it keeps telling the page that its tab became visible. */
export function pollUntil(tab, condition) {
  return until(async () => {
    await tab.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
    return condition();
  }, String(condition));
}

/** Returns every axe-core rule that the page breaks, with the elements that break it. */
export async function accessibilityFaults(tab, selector = 'html') {
  await tab.evaluate(axe.source);
  const {violations} = await tab.evaluate((within) => window.axe.run(within, {preload: false}), selector);
  return violations.map(({id, nodes}) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

/** The elements within `selector` that reach past the right edge of the window. */
export function overflowing(tab, selector) {
  return tab
    .locator(`${selector} :is(a, button, select, input, dd, code, .card, .clip)`)
    .evaluateAll((all) =>
      all.filter((one) => one.getBoundingClientRect().right > innerWidth).map((one) => one.outerHTML),
    );
}

export function buttonOf(scope, name) {
  return scope.getByRole('button', {name, exact: true});
}

/** Whether a visitor can see the middle of an element without scrolling, with nothing on top of it. */
export function isInSight(locator) {
  return locator.evaluate((element) => {
    const {x, y, width, height} = element.getBoundingClientRect();
    return element.contains(element.getRootNode().elementFromPoint(x + width / 2, y + height / 2));
  });
}
