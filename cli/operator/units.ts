import {dirname, join} from 'node:path';
import {embeddedStorePath} from '../../server/database/choose-driver.ts';
import {readMysqlUrl} from '../../server/database/mysql-url.ts';
import {packageFile} from '../../server/package-files.ts';
import {nodeOptionsOf, type RoleName, ROLES} from '../../server/roles/role.ts';
import type {Settings} from '../../server/settings/definitions.ts';
import {readTextFile} from '../../server/text-file.ts';

export interface Service {
  user: string;
  /** The settings file. */
  config: string;
  settings: Settings;
}

export function unitName(role: RoleName): string {
  return `muster-${role}.service`;
}

/** The user that the units in a master's folder run as, if it has any units. */
export function userOfUnits(home: string): string | undefined {
  const units = ROLES.map((role) => readTextFile(join(home, unitName(role))) ?? '').join('\n');
  return /^\s*User\s*=\s*(\S+)/m.exec(units)?.[1];
}

/** The `RuntimeDirectory` value with which systemd creates this folder, if the folder is below /run. */
export function runtimeDirectoryOf(path: string): string | undefined {
  return /^\/run\/([\w./-]+)$/.exec(path)?.[1];
}

/** The systemd unit of a role, which lets it write only the embedded store and, if it is the publisher, the list. */
export function renderUnit(role: RoleName, {user, config, settings}: Service): string {
  const script = packageFile('dist/cli/main.js');
  const {directory} = settings.publisher;
  const {url} = settings.database;
  const databaseFiles = url ? Object.values(readMysqlUrl(url, settings.home).files) : [];
  const needed = [process.execPath, script, config, directory, settings.server.geoipFile, ...databaseFiles];
  const needs = (folders: RegExp): boolean => needed.some((path) => folders.test(path ?? ''));
  // systemd expands variables in the arguments but not in the program's path, so only they have `$` escaped.
  const args = [...nodeOptionsOf(role), script, role, '--config', config].map((word) =>
    quoted(word).replaceAll('$', '$$$$'),
  );
  const writable = [
    ...(settings.database.url ? [] : [`ReadWritePaths=${quoted(dirname(embeddedStorePath(settings.home)))}`]),
    ...(role === 'publisher' ? listDirectoryLines(directory) : []),
  ];
  return `[Unit]
Description=Muster ${role}
Wants=network-online.target
After=network-online.target mariadb.service mysql.service
# A role cannot start while the database is down, and must keep trying.
StartLimitIntervalSec=0

[Service]
User=${user}
ExecStart=${quoted(process.execPath)} ${args.join(' ')}
SyslogIdentifier=muster-${role}
Restart=always
RestartSec=1
TimeoutStopSec=10
LimitNOFILE=16384
UMask=0077
${writable.map((line) => `${line}\n`).join('')}
NoNewPrivileges=yes
CapabilityBoundingSet=
ProtectSystem=strict
ProtectHome=${needs(/^\/(home|root|run\/user)\//) ? 'read-only' : 'yes'}
PrivateTmp=${needs(/^(\/var)?\/tmp\//) ? 'no' : 'yes'}
PrivateDevices=yes
ProtectClock=yes
ProtectControlGroups=yes
ProtectHostname=yes
ProtectKernelLogs=yes
ProtectKernelModules=yes
ProtectKernelTunables=yes
ProtectProc=invisible
RestrictAddressFamilies=AF_INET AF_INET6 AF_UNIX AF_NETLINK
RestrictNamespaces=yes
RestrictRealtime=yes
RestrictSUIDSGID=yes
LockPersonality=yes
SystemCallArchitectures=native
SystemCallFilter=@system-service
# Node.js tries optional system calls, and carries on if they fail. MemoryDenyWriteExecute would break it.
SystemCallErrorNumber=EPERM

[Install]
WantedBy=multi-user.target
`;
}

function listDirectoryLines(directory: string): string[] {
  const name = runtimeDirectoryOf(directory);
  if (name === undefined) return [`ReadWritePaths=${quoted(directory)}`];
  return [
    `RuntimeDirectory=${name}`,
    'RuntimeDirectoryMode=0755',
    '# nginx keeps serving the last list while the publisher is down.',
    'RuntimeDirectoryPreserve=yes',
  ];
}

function quoted(word: string): string {
  return `"${word.replace(/["\\]/g, '\\$&').replaceAll('%', '%%')}"`;
}
