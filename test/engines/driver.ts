import {once} from 'node:events';
import {createServer} from 'node:net';
import {createInterface} from 'node:readline';
import {start} from '../helpers/process.ts';
import {scratchDirectory} from '../helpers/scratch.ts';
import {until} from '../helpers/wait.ts';

/** Starts a kit's driver program, which speaks the protocol in README.md. */
export async function startDriver(t, kit) {
  const [command, ...args] = await kit.driver();
  const listener = createServer();
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const program = start(t, command, [...args, String(listener.address().port)], {env: {no_proxy: '*'}});
  const orEnded = (promise) =>
    Promise.race([
      promise,
      program.ended.then(({stdout, stderr}) => {
        throw new Error(`The ${kit.name} driver ended.\n${stdout}${stderr}`);
      }),
    ]);
  const [socket] = await orEnded(once(listener, 'connection')).finally(() => listener.close());
  t.teardown(() => socket.destroy());
  // A driver that is killed resets its connection.
  const input = createInterface(socket.setNoDelay().on('error', () => {})).on('error', () => {});

  const driver = {
    async ask(name, members) {
      socket.write(JSON.stringify({do: name, ...members}) + '\n');
      const [line] = await orEnded(once(input, 'line'));
      return JSON.parse(line);
    },
    /** Sends a command that must succeed and has nothing to say. */
    async tell(name, members) {
      const {error} = await driver.ask(name, members);
      if (error) throw new Error(`${name} failed with ${error}`);
    },
    announce: (masters, status, options) =>
      driver.tell('announce', {
        masters,
        status,
        folder: scratchDirectory(),
        intervalMs: 20_000,
        updateGapMs: 100,
        ...options,
      }),
    browse: (masters, folder = scratchDirectory()) => driver.tell('browse', {masters, folder}),
    /** Repeats a command until `condition` holds for its answer, and gives that answer. */
    askUntil: (name, condition, members) =>
      until(async () => {
        const answer = await driver.ask(name, members);
        if (!condition(answer)) throw new Error(JSON.stringify(answer));
        return answer;
      }, `${name} to satisfy ${condition}`),
    kill: () => program.stop('SIGKILL'),
  };
  return driver;
}
