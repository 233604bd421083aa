import {spawn} from 'node:child_process';
import {fileURLToPath} from 'node:url';
import {until} from './wait.ts';

export const musterPath = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

const running = new Set();
process.prependListener('exit', () => running.forEach((child) => child.kill()));

/** Starts a program that ends with `t`: a test, or anything else with a `teardown` method. */
export function start(t, command, args, {env, ...options} = {}) {
  const child = spawn(command, args, {stdio: 'pipe', env: {...process.env, ...env}, ...options});
  running.add(child);
  const program = {
    child,
    stdout: '',
    stderr: '',
    ended: new Promise((resolve, reject) => {
      child.on('error', reject).on('close', (code, signal) => {
        running.delete(child);
        resolve({code, signal, stdout: program.stdout, stderr: program.stderr});
      });
    }),
    /** Waits until the output matches, and returns the match. */
    printed: (pattern) =>
      until(() => pattern.exec(program.stdout + program.stderr), `${command} to print ${pattern}`).catch(
        (error) => Promise.reject(new Error(`${error.message}\n${program.stdout}${program.stderr}`)),
      ),
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      child.kill('SIGCONT');
      return program.ended;
    },
  };
  child.stdout?.setEncoding('utf8').on('data', (text) => (program.stdout += text));
  child.stderr?.setEncoding('utf8').on('data', (text) => (program.stderr += text));
  t.teardown(() => program.stop());
  return program;
}

/** Starts the built `muster` command. */
export function startMuster(t, args, options = {}) {
  return start(t, process.execPath, [musterPath, ...args], options);
}

/** Runs `muster` to its end: `{code, stdout, stderr}`. */
export function runMuster(t, args, options = {}) {
  return startMuster(t, args, options).ended;
}
