import {randomInt} from 'node:crypto';
import {JOIN_CODE_ALPHABET, JOIN_CODE_LENGTH} from '../../protocol/join-code.ts';
import type {Server} from '../model/server.ts';
import type {Edit} from './edit.ts';

/** Hands out join codes within one edit. All the addresses of one ID share a code, and no other ID has it. */
export class JoinCodes {
  readonly #edit: Edit;
  readonly #byId = new Map<string, string>();

  constructor(edit: Edit) {
    this.#edit = edit;
  }

  async of(id: string, current: Server | undefined): Promise<string> {
    if (current?.id === id && current.joinCode && current.lifetime !== 'stopped') return current.joinCode;
    const code = this.#byId.get(id) ?? (await this.#findOrMake(id));
    this.#byId.set(id, code);
    return code;
  }

  async #findOrMake(id: string): Promise<string> {
    const letters = Array.from(
      {length: JOIN_CODE_LENGTH},
      () => JOIN_CODE_ALPHABET[randomInt(JOIN_CODE_ALPHABET.length)],
    );
    const fresh = letters.join('');
    const endpoints = await this.#edit.load('id = ? OR joinCode = ?', id, fresh);
    const found = endpoints.flatMap((endpoint) => this.#edit.get(endpoint) ?? []);
    const shared = found.find(
      (server) => server.id === id && server.joinCode && server.lifetime !== 'stopped',
    );
    const isTaken =
      found.some(({joinCode}) => joinCode === fresh) || [...this.#byId.values()].includes(fresh);
    return shared?.joinCode ?? (isTaken ? this.#findOrMake(id) : fresh);
  }
}
