import puppeteer from 'puppeteer-core';
import {findProgram} from '../../scripts/find-program.js';

/** All traffic but that to loopback goes to a proxy that is not there, and no name is looked up. */
const ONLY_LOOPBACK = {
  'network.proxy.type': 1,
  'network.proxy.socks': '127.0.0.1',
  'network.proxy.socks_port': 1,
  'network.proxy.socks5_remote_dns': true,
  'network.proxy.allow_bypass': false,
  'network.proxy.failover_direct': false,
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
};

/** Starts the system's Firefox, headless, which ends with `t`. Playwright can drive only a build of its own. */
export async function startFirefox(t) {
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: findProgram('firefox-esr'),
    // Headless Firefox would otherwise say that it has no mouse.
    extraPrefsFirefox: {...ONLY_LOOPBACK, 'ui.primaryPointerCapabilities': 6},
    defaultViewport: {width: 1280, height: 800},
    timeout: 120_000,
  });
  t.teardown(() => browser.close());
  return browser;
}
