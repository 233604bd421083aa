// `muster-masterserver/sdk` in Node. Browsers get list/index.ts alone.
export type {QueryProtocol} from '../protocol/fields.ts';
export type {PlayerInfo, ServerInfo} from '../protocol/server-info.ts';
export {Announcer, type MasterState} from './announcer/announcer.ts';
export type {AnnouncerOptions, AnnouncerWarning} from './announcer/options.ts';
export {fileStorage} from './file-storage.ts';
export {QueryHost} from './host/host.ts';
export type {PlayerDetail, QueryHostOptions} from './host/options.ts';
export * from './list/index.ts';
export {type PingedServer, type PingOptions, pingServers} from './ping-servers.ts';
export type {StatusPlayer} from './query-facts.ts';
export {QueryClient} from './query/client.ts';
export type {QueryErrorCode, QueryOptions, QueryResult, QueryTarget} from './query/types.ts';
export {ServerStatus, type StatusFacts} from './status.ts';
