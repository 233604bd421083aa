/** Where a server can be reached. */
export interface Endpoint {
  ip: string;
  port: number;
}

export function isIPv6(ip: string): boolean {
  return ip.includes(':');
}

/** `203.0.113.5:7777` or `[2001:db8::1]:7777`. */
export function formatEndpoint(host: string, port: number): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}

/** Reads `host:port`, `[ipv6]:port`, and `:port` or `port`, whose host is empty. */
export function splitHostPort(text: string): {host: string; port: number} | undefined {
  const match = /^(?:\[([^\]\s]+)\]:|([^:\s[\]]*):)?(\d{1,5})$/.exec(text);
  if (!match || Number(match[3]) > 65535) return undefined;
  return {host: match[1] ?? match[2] ?? '', port: Number(match[3])};
}
