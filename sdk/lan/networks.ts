import {networkInterfaces} from 'node:os';
import {inRanges, type IPRange, parseRange} from '../../protocol/ip.ts';

/** Interfaces come and go, but listing them is too slow to do for each datagram. */
const RELIST_MS = 1000;

let listed: {ranges: IPRange[]; atMs: number} | undefined;

/** This machine's IPv4 addresses with their prefix lengths, such as `192.168.1.20/24`. */
export function ownNetworks(): string[] {
  return Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .flatMap(({family, cidr}) => (family === 'IPv4' && cidr ? [cidr] : []));
}

export function isOnOwnNetwork(ip: string): boolean {
  const nowMs = performance.now();
  if (!listed || nowMs - listed.atMs > RELIST_MS) {
    const ranges = ownNetworks()
      .map(parseRange)
      .filter((range) => range !== undefined);
    listed = {ranges, atMs: nowMs};
  }
  return inRanges(ip, listed.ranges);
}

export function isLoopback(ip: string): boolean {
  return ip.startsWith('127.');
}
