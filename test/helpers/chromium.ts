import {chromium} from 'playwright-core';
import {findProgram} from '../../scripts/find-program.js';

const QUIET_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  '--no-proxy-server',
  // Chromium still makes a few DNS lookups of its own despite the flags above. This lets it reach only loopback,
  // where it also finds the host name of the docs' examples.
  '--host-resolver-rules=MAP play.example.com 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.*',
];

/** The system's Chromium, headless but with its scroll bars, which ends with `t`. */
export async function startChromium(t) {
  const browser = await chromium.launch({
    executablePath: findProgram('chromium'),
    args: QUIET_FLAGS,
    ignoreDefaultArgs: ['--hide-scrollbars'],
  });
  t.teardown(() => browser.close());
  return browser;
}

/** A tab with storage of its own. `options` are those of Playwright's `newContext`. */
export async function openTab(t, browser, options = {}) {
  const context = await browser.newContext({
    viewport: {width: 1280, height: 800},
    reducedMotion: 'reduce',
    ...options,
  });
  t.teardown(() => context.close());
  return context.newPage();
}
