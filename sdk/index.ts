// `muster-masterserver/sdk` in Node. Browsers get list/index.ts alone, but TypeScript shows them this file's
// types, so no declaration that it reaches may name a type of Node's, such as `Buffer`.
export type {QueryProtocol} from '../protocol/query-protocols.ts';
export type {PlayerInfo, ServerInfo} from '../protocol/server-info.ts';
export {Announcer, type MasterState} from './announcer/announcer.ts';
export type {AnnouncerOptions, AnnouncerWarning} from './announcer/options.ts';
export {fileStorage} from './file-storage.ts';
export {QueryHost} from './host/host.ts';
export type {PlayerDetail, QueryHostOptions} from './host/options.ts';
export type {Provider} from './host/public-status-cache.ts';
export type {StatisticsOptions, StatisticsTracker} from './host/statistics.ts';
export {discoverLan, type LanOptions} from './lan/discover.ts';
export type {LanServer} from './lan/lan-server.ts';
export {mergeLanServers} from './lan/merge.ts';
export * from './list/index.ts';
export {type PingedServer, type PingOptions, pingServers} from './ping-servers.ts';
export type {StatusPlayer} from './query-facts.ts';
export {QueryClient} from './query/client.ts';
export {detectProtocol} from './query/detect.ts';
export type {QueryErrorCode, QueryOptions, QueryResult, QueryTarget} from './query/types.ts';
export {ServerStatus, type StatusFacts} from './status.ts';
