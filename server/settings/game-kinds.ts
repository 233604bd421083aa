import {isQueryProtocol, QUERY_PROTOCOLS, type QueryProtocol} from '../../protocol/query-protocols.ts';
import {STATUS_FIELDS} from '../../protocol/fields.ts';
import {countCodePoints, textProblem} from '../../protocol/text.ts';
import type {Kind} from './kinds.ts';

/** How a game of the Quake 3 family calls itself in datagrams. */
export interface WireName {
  name: string;
  protocols: number[];
}

const {maxLength} = STATUS_FIELDS.Game;

export const gameValue: Kind<string> = {
  expected: `a value that a heartbeat's Game can have: at most ${maxLength} characters, with no markup`,
  read: (text) => (countCodePoints(text) <= maxLength && textProblem(text) === undefined ? text : undefined),
};

export const queryProtocol: Kind<QueryProtocol> = {
  expected: `one of ${QUERY_PROTOCOLS.join(' ')}`,
  read: (text) => [text.toLowerCase()].find(isQueryProtocol),
};

/** Gives the form in which browsers send the Origin header. */
export const origin: Kind<string> = {
  expected: 'the origin of a web page, such as https://play.example.com, with no path and no *',
  read(text) {
    if (!/^https?:\/\/[^*]+$/i.test(text) || !URL.canParse(text)) return undefined;
    const url = new URL(text);
    return url.href === `${url.origin}/` ? url.origin : undefined;
  },
};

export const wireName: Kind<WireName> = {
  expected: 'a name and its protocol numbers, such as Quake3Arena 68 71',
  read(text) {
    const [name = '', ...numbers] = text.split(/\s+/);
    // A request that starts with a number has no name, so a name cannot be one.
    const isName = /^[!-~]{1,63}$/.test(name) && !/^\d+$|\\/.test(name);
    const hasNumbers = numbers.length > 0 && numbers.every((number) => /^\d{1,9}$/.test(number));
    return isName && hasNumbers ? {name, protocols: numbers.map(Number)} : undefined;
  },
};
