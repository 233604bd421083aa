import {MusterError} from '../../common/errors.ts';
import {isIPv6} from '../../protocol/address.ts';
import {parseRange} from '../../protocol/ip.ts';
import {quote} from '../../protocol/text.ts';

/** An IPv4 network, seen from one address in it. */
export class Subnet {
  readonly ownAddress: string;
  readonly #own: number;
  readonly #first: number;
  readonly #size: number;

  /** Takes an address with its prefix length, such as `192.168.1.20/24`. */
  constructor(cidr: string) {
    const [address, prefixLength] = parseRange(cidr) ?? [];
    if (!address || prefixLength === undefined || isIPv6(address.toString())) {
      throw new MusterError('invalid_option', `${quote(cidr)} is no IPv4 network, such as 192.168.1.20/24.`);
    }
    this.ownAddress = address.toString();
    this.#own = toNumber(this.ownAddress);
    this.#size = 2 ** (32 - prefixLength);
    this.#first = this.#own - (this.#own % this.#size);
  }

  /** A /31 or a /32 has none. */
  get broadcastAddress(): string | undefined {
    return this.#size > 2 ? toAddress(this.#first + this.#size - 1) : undefined;
  }

  has(ip: string): boolean {
    const offset = toNumber(ip) - this.#first;
    return offset >= 0 && offset < this.#size;
  }

  /** The other hosts' addresses in ever larger blocks: the own /24 comes before the rest of its /23, and so on. */
  *neighbours(): Generator<string, undefined> {
    for (let distance = 1; distance < this.#size; distance++) {
      const offset = ((this.#own - this.#first) ^ distance) >>> 0;
      const isReserved = this.#size > 2 && (offset === 0 || offset === this.#size - 1);
      if (!isReserved) yield toAddress(this.#first + offset);
    }
  }
}

/** At most `limit` addresses, taken from the networks in turn, so that a large one cannot crowd out a small one. */
export function addressesToSweep(subnets: readonly Subnet[], limit: number): string[] {
  const chosen = new Set<string>();
  const sources = new Set(subnets.map((subnet) => subnet.neighbours()));
  while (sources.size > 0) {
    for (const source of sources) {
      const {value: address} = source.next();
      if (address !== undefined && chosen.size < limit) chosen.add(address);
      else sources.delete(source);
    }
  }
  return [...chosen];
}

function toNumber(ip: string): number {
  return ip.split('.').reduce((number, octet) => number * 256 + Number(octet), 0);
}

function toAddress(number: number): string {
  return [24, 16, 8, 0].map((shift) => (number >>> shift) & 0xff).join('.');
}
