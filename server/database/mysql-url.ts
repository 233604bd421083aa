import {resolve} from 'node:path';
import type {MusterError} from '../../common/errors.ts';
import {quote} from '../../protocol/text.ts';
import {badSetting} from '../settings/bad-setting.ts';

/** MySQL's own names for how far a connection is protected. */
type TlsMode = 'DISABLED' | 'PREFERRED' | 'REQUIRED' | 'VERIFY_CA' | 'VERIFY_IDENTITY';

/** What `[DATABASE] url` says. */
export interface MysqlTarget {
  host: string;
  port: number;
  user: string;
  password: string;
  database: string;
  tlsMode: TlsMode;
  /** Absolute paths. */
  files: Partial<Record<FileParameter, string>>;
}

type FileParameter = 'socketPath' | 'ca' | 'cert' | 'key';

// These tables hold the spellings that clients and hosting services use, as `simplify` leaves them.
const FILE_PARAMETERS = new Map<string, FileParameter>([
  ['socketpath', 'socketPath'],
  ['sslca', 'ca'],
  ['sslrootcert', 'ca'],
  ['sslcert', 'cert'],
  ['sslkey', 'key'],
]);
const MODE_PARAMETERS = ['sslmode', 'ssl', 'tls', 'usessl', 'sslaccept'];
const MODE_VALUES: [TlsMode, string[]][] = [
  ['DISABLED', ['disabled', 'disable', 'false', '0']],
  ['PREFERRED', ['preferred', 'prefer']],
  ['REQUIRED', ['required', 'require', 'skipverify', 'acceptinvalidcerts', '{"rejectunauthorized":false}']],
  ['VERIFY_CA', ['verifyca']],
  ['VERIFY_IDENTITY', ['verifyidentity', 'verifyfull', 'strict', 'true', '1', '{"rejectunauthorized":true}']],
];

/** Paths start from `directory`. Throws for any parameter that would have no effect. */
export function readMysqlUrl(url: URL, directory: string): MysqlTarget {
  const files: MysqlTarget['files'] = {};
  const modes = new Set<TlsMode>();
  for (const [name, value] of url.searchParams) {
    const file = FILE_PARAMETERS.get(simplify(name));
    if (file === undefined) modes.add(readMode(name, value));
    else if (value === '' || files[file] !== undefined) throw badUrl(`needs exactly one path for ${name}`);
    else files[file] = resolve(directory, value);
  }
  return {
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port || 3306),
    user: decodeURIComponent(url.username),
    password: decodeURIComponent(url.password),
    database: decodeURIComponent(url.pathname.slice(1)),
    tlsMode: settleMode([...modes], files),
    files,
  };
}

/** Reads the TLS mode in one URL parameter. Its errors never quote the value, which could be a password. */
function readMode(name: string, value: string): TlsMode {
  if (!MODE_PARAMETERS.includes(simplify(name))) {
    throw badUrl(
      `has the unknown parameter ${quote(name)}; it takes ssl-mode, ssl-ca, ssl-cert, ssl-key and socketPath`,
    );
  }
  const [mode] = MODE_VALUES.find(([, values]) => values.includes(simplify(value))) ?? [];
  if (mode) return mode;
  throw badUrl(
    `has an unknown value for ${name}; use ssl-mode with one of ${MODE_VALUES.map(([known]) => known).join(', ')}`,
  );
}

function settleMode(modes: TlsMode[], {ca, cert, key}: MysqlTarget['files']): TlsMode {
  if (modes.length > 1) throw badUrl(`asks for both ${modes.join(' and ')}; keep only ssl-mode`);
  if ((cert === undefined) !== (key === undefined))
    throw badUrl("needs ssl-cert and ssl-key together; the server's CA file goes in ssl-ca");
  const mode = modes[0] ?? ((ca ?? cert) === undefined ? 'DISABLED' : 'VERIFY_IDENTITY');
  if ((mode === 'DISABLED' || mode === 'PREFERRED') && (ca ?? cert) !== undefined)
    throw badUrl(
      `names a certificate, which ssl-mode=${mode} would not insist on; use ssl-mode=VERIFY_IDENTITY`,
    );
  // Anyone can get a certificate from a public CA, so without the host's name it would prove nothing.
  if (mode === 'VERIFY_CA' && ca === undefined) throw badUrl('needs ssl-ca for ssl-mode=VERIFY_CA');
  return mode === 'REQUIRED' && ca !== undefined ? 'VERIFY_CA' : mode;
}

function simplify(text: string): string {
  return text.toLowerCase().replace(/[-_ ]/g, '');
}

function badUrl(problem: string): MusterError {
  return badSetting(`[DATABASE] url ${problem}`);
}
