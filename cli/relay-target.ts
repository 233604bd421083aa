import {networkInterfaces} from 'node:os';
import {MusterError} from '../common/errors.ts';
import {normalizeIP, specialRange} from '../protocol/ip.ts';
import type {HeartbeatFacts} from '../sdk/status.ts';

/**
 * A master lists the address that posts come from, so a relay can list only a server that shares its address.
 * This throws for a server that cannot share it, and returns a warning for one that may not.
 */
export function checkSameAddress(ip: string, stated: HeartbeatFacts): string | undefined {
  // With one of these fields, players do not connect to the address of the post.
  if (stated.Hostname || stated.HideAddress) return undefined;
  const range = specialRange(ip);
  const own = Object.values(networkInterfaces()).flatMap((addresses = []) =>
    addresses.map(({address}) => normalizeIP(address)),
  );
  if (range === 'loopback' || range === 'unspecified' || own.includes(ip)) return undefined;
  const problem = `${ip} is not this machine, and a master lists the address that posts come from.`;
  if (['private', 'uniqueLocal', 'linkLocal', 'carrierGradeNat'].includes(range ?? ''))
    return `${problem} Players will reach the server only if this machine's router, or this machine, forwards its ports.`;
  throw new MusterError(
    'invalid_option',
    `${problem} Run this on the server's machine and give --query its local address, or ask the master's operator to track it.`,
  );
}
