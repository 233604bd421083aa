import {type ChildProcess, fork} from 'node:child_process';
import {once} from 'node:events';
import type {Logger} from 'pino';
import {MusterError} from '../../common/errors.ts';
import {nodeOptionsOf, type RoleMessage, type RoleName} from './role.ts';

const FIRST_RESTART_MS = 100;
const SLOWEST_RESTART_MS = 2000;
const STOP_GRACE_MS = 5000;

/** Keeps one role running as a child process. The child ends when its channel to us closes, however we end. */
export class SupervisedRole {
  readonly #role: RoleName;
  readonly #command: [script: string, ...args: string[]];
  readonly #log: Logger;
  #child: ChildProcess | undefined;
  #restartTimer: NodeJS.Timeout | undefined;
  #isStopping = false;

  constructor(role: RoleName, command: [script: string, ...args: string[]], log: Logger) {
    this.#role = role;
    this.#command = command;
    this.#log = log;
  }

  /** Gives the API's URL. Rejects if the first start fails; after that, the role is restarted whenever it ends. */
  start(): Promise<string | undefined> {
    const [script, ...args] = this.#command;
    const child = fork(script, args, {execArgv: [...nodeOptionsOf(this.#role), ...process.execArgv]});
    this.#child = child;
    return new Promise((resolve, reject) => {
      const fail = (problem: string): void => reject(new MusterError('role', problem));
      child.on('error', (error) => fail(`cannot start the ${this.#role}: ${error.message}`));
      child.once('close', (code, signal) => fail(`the ${this.#role} ended at its start (${signal ?? code})`));
      child.once('message', (message: RoleMessage) => {
        if (!message.ready) return fail(message.problem);
        child.once('exit', (code, signal) => this.#restart(`it ended (${signal ?? code})`, FIRST_RESTART_MS));
        resolve(message.url);
      });
    });
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    clearTimeout(this.#restartTimer);
    const child = this.#child;
    if (child?.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
    // Windows has no signal that lets a process clean up.
    if (child.connected) child.disconnect();
    const deadline = setTimeout(() => child.kill('SIGKILL'), STOP_GRACE_MS);
    await once(child, 'exit');
    clearTimeout(deadline);
  }

  #restart(reason: string, delayMs: number): void {
    if (this.#isStopping) return;
    this.#restartTimer = setTimeout(() => {
      this.#log.warn({child: this.#role, reason}, 'restarting a role');
      this.start().catch((error: Error) =>
        this.#restart(error.message, Math.min(SLOWEST_RESTART_MS, delayMs * 2)),
      );
    }, delayMs);
  }
}
