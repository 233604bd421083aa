// The part of the SDK that runs in browsers as well as in Node.
export {bbCodeToText, type BBNode, parseBBCode} from '../../protocol/bb-code.ts';
export {withoutColorCodes} from '../../protocol/color-codes.ts';
export {MusterError} from '../../common/errors.ts';
export {addressesOf, type ListEntry} from '../../protocol/list.ts';
export type {MasterFailure} from './failover.ts';
export {filterServers, type ServerFilter} from './filter.ts';
export {ListClient, type ListClientOptions, type ListResult} from './list-client.ts';
export type {ListStorage} from './saved-state.ts';
export {type ServerOrder, type SortKey, sortServers} from './sort.ts';
