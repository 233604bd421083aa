import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {request} from './http.ts';
import {startNginx} from './nginx.ts';
import {startMuster} from './process.ts';
import {freePort, scratchDirectory} from './scratch.ts';
import {until} from './wait.ts';

/** Formats settings, given by section, as an INI file. */
function formatIni(sections) {
  const lines = Object.entries(sections).flatMap(([section, keys]) => [
    `[${section.toUpperCase()}]`,
    ...Object.entries(keys).map(([key, value]) => `${key}=${value}`),
  ]);
  return lines.join('\n') + '\n';
}

/**
 * A master's folder and settings, with nothing running yet. `sections` are those of config.ini, such as
 * `{server: {maxServers: 3}, database: {url}}`. Private addresses are allowed and the rate limit is wide.
 */
export async function prepareMaster(t, {home = scratchDirectory(), ...sections} = {}) {
  const port = sections.server?.port ?? (await freePort());
  const config = join(home, 'config.ini');
  const server = {
    allowPrivateIPs: true,
    heartbeatRatePerSecond: 100_000,
    heartbeatBurst: 100_000,
    // Nothing answers there, and no test's lookup may reach the system's resolvers.
    dnsServers: '127.53.53.53:5353',
    ...sections.server,
    port,
  };
  writeFileSync(config, formatIni({...sections, server}));

  const master = {
    home,
    config,
    directory: sections.publisher?.directory ?? join(home, 'data/www'),
    apiUrl: `http://127.0.0.1:${port}`,
    /** The URL of nginx once it has been started, and of the API until then. */
    url: `http://127.0.0.1:${port}`,
    /** The latest process of `serve`, `api`, `publisher` and `checker`. */
    programs: {},

    /** Starts `serve` or one role, and returns its process once it is ready. */
    async start(command = 'serve', options = {}) {
      const program = startMuster(t, [command, '--config', config], options);
      master.programs[command] = program;
      await program.printed(/Muster is running|"msg":"started"/);
      return program;
    },
    async startNginx(options) {
      master.url = await startNginx(t, config, options);
    },
    /** Returns `{status, headers, json}`. Options: `from` (a loopback address) and `headers`. */
    post(heartbeat, options) {
      const body =
        typeof heartbeat === 'string' || Buffer.isBuffer(heartbeat) ? heartbeat : JSON.stringify(heartbeat);
      return request(`${master.url}/heartbeat`, {body, ...options});
    },
    get: (path, options) => request(master.url + path, options),
    list: async () => (await master.get('/list.json')).json,
    /** Waits until `condition(servers, list)` gives something truthy, and returns that. */
    listed: (condition, timeoutMs) =>
      until(
        async () => {
          const list = await master.list();
          return condition(list.Servers, list);
        },
        `the list to satisfy ${condition}`,
        timeoutMs,
      ),
  };
  return master;
}

/**
 * A running master: `muster serve`, or only the given `roles`, behind nginx if `nginx` is true.
 * With a checker running, every address that a test posts from or claims must be in 127.0.0.0/8.
 */
export async function startMaster(t, {roles = ['serve'], nginx = false, ...sections} = {}) {
  const master = await prepareMaster(t, sections);
  await Promise.all([...roles.map((role) => master.start(role)), nginx && master.startNginx()]);
  return master;
}
