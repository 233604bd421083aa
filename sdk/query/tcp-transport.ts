import {connect, type Socket} from 'node:net';
import {codeOf} from '../../common/errors.ts';
import {malformed} from '../../protocol/bytes.ts';
import {tooLarge} from '../../protocol/reassembly.ts';
import type {Channel, Conversation} from './conversation.ts';
import {socketFailure} from './errors.ts';
import {MAX_BYTES} from './limits.ts';

/** Further queries wait for a connection to close, and their timeout starts only then. */
const MAX_CONNECTIONS = 2048;

/** Gives each attempt a connection of its own. A reader is first called, with no bytes, when that opens. */
export class TcpTransport {
  readonly #admitted = new Set<Conversation>();
  readonly #waiting = new Map<Conversation, () => void>();

  open(conversation: Conversation): Channel {
    let socket: Socket | undefined;
    let buffer: Buffer | undefined;
    let length = 0;
    const onData = (chunk: Buffer): void => {
      buffer ??= Buffer.allocUnsafe(MAX_BYTES.tcp);
      if (length + chunk.length > buffer.length) return fail(tooLarge(buffer.length));
      length += chunk.copy(buffer, length);
      conversation.receive(buffer.subarray(0, length));
    };
    const fail = (error: Error): void => {
      socket?.destroy();
      conversation.failAttempt(error);
    };
    return {
      whenReady: (begin) => {
        socket?.destroy();
        socket = undefined;
        this.#waiting.set(conversation, begin);
        if (this.#admitted.has(conversation) || this.#admitted.size < MAX_CONNECTIONS)
          this.#admit(conversation);
      },
      send(request) {
        const startMs = performance.now();
        length = 0;
        socket ??= connect({host: conversation.server.ip, port: conversation.server.port, noDelay: true})
          .on('connect', () => {
            conversation.rttMs = Math.min(conversation.rttMs, performance.now() - startMs);
            conversation.receive(Buffer.alloc(0));
          })
          .on('data', onData)
          .on('end', () => fail(malformed('the connection closed before its end')))
          .on('error', (cause) => fail(connectionFailure(conversation, cause)));
        socket.write(request);
      },
      afterReading: (action) => void setImmediate(action),
      mayHaveDroppedReplySince: () => false,
      close: () => {
        socket?.destroy();
        this.#waiting.delete(conversation);
        const [next] = this.#waiting.keys();
        if (this.#admitted.delete(conversation) && next) this.#admit(next);
      },
    };
  }

  #admit(conversation: Conversation): void {
    const begin = this.#waiting.get(conversation);
    this.#waiting.delete(conversation);
    this.#admitted.add(conversation);
    begin?.();
  }
}

function connectionFailure(conversation: Conversation, cause: Error): Error {
  // A router near the server, or its firewall, sends the message that becomes EHOSTUNREACH.
  if (!/^E(CONNREFUSED|CONNRESET|HOSTUNREACH|PIPE|TIMEDOUT)$/.test(String(codeOf(cause))))
    return socketFailure(cause);
  return conversation.error('no_connection', 'refused or dropped the TCP connection', cause);
}
