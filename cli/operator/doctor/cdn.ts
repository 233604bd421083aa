import {messageOf} from '../../../common/errors.ts';
import {isObject} from '../../../common/is-object.ts';
import {LIST_FILE} from '../../../protocol/published.ts';
import {REFUSAL_STATUS} from '../../../protocol/reply.ts';
import {failed, type Finding, ok, warning} from './finding.ts';
import {ask, type Reply} from './health.ts';

/** No master accepts this heartbeat, so posting it changes nothing. */
const EMPTY_HEARTBEAT = '{}';
const REPAIR_FIRST = 'Repair the other faults, and run this again.';

/** Checks for what a CDN or a firewall in front of the master does unless it is told not to. */
export function checkCdn(url: string): Promise<Finding[]> {
  const checks = {caching: checkCaching, 'user agent': checkUserAgent, 'origin header': checkOrigin};
  return Promise.all(
    Object.entries(checks).map(([name, check]) =>
      check(name, url).catch((error) => warning(name, `not checked: ${messageOf(error)}`, REPAIR_FIRST)),
    ),
  );
}

async function checkCaching(name: string, url: string): Promise<Finding> {
  const {status, headers} = await ask(`${url}/${LIST_FILE}`, {headers: {'Accept-Encoding': 'gzip'}});
  if (status !== 200) throw new Error(`HTTP status ${status}`);
  const directives = headers['cache-control'] ?? '';
  const maxAgeSeconds = Number(/\bmax-age="?(\d+)/i.exec(directives)?.[1] ?? Infinity);
  if (/\bno-(cache|store)\b/i.test(directives) || maxAgeSeconds <= 1)
    return ok(name, 'clients are told to revalidate the list');
  return failed(
    name,
    `the list comes with ${directives ? `Cache-Control: ${directives}` : 'no Cache-Control'}, so clients may keep showing an old one`,
    'Have the CDN pass Cache-Control on unchanged. At Cloudflare, set Browser Cache TTL to Respect Existing Headers.',
  );
}

async function checkUserAgent(name: string, url: string): Promise<Finding> {
  // An empty array leaves the header out.
  const reply = await post(url, {'User-Agent': []});
  if (refusalCodeOf(reply)) return ok(name, 'a post with no User-Agent reaches the master');
  const isAgentNeeded = refusalCodeOf(await post(url, {'User-Agent': 'Mozilla/5.0'})) !== undefined;
  return failed(
    name,
    `a post ${isAgentNeeded ? 'with no User-Agent, as many games send it, ' : ''}got HTTP status ${reply.status} from something other than the master`,
    'Turn bot checks off for this site: Bot Fight Mode and Browser Integrity Check at Cloudflare, the NoUserAgent_HEADER rule in AWS WAF.',
  );
}

async function checkOrigin(name: string, url: string): Promise<Finding> {
  const reply = await post(url, {Origin: 'https://doctor.invalid'});
  const code = refusalCodeOf(reply);
  if (code === 'origin_not_allowed') return ok(name, 'posts from web pages are refused');
  if (code === undefined || code === 'rate_limited' || code === 'unavailable')
    throw new Error(`HTTP status ${reply.status}`);
  return failed(
    name,
    'the Origin header of a post did not reach the API, so any web page can list or delist its visitors',
    'Have the CDN pass Origin on. At CloudFront, use an origin request policy that includes it, such as AllViewer.',
  );
}

function post(url: string, headers: Record<string, string | string[]>): Promise<Reply> {
  return ask(`${url}/heartbeat`, {method: 'POST', headers}, EMPTY_HEARTBEAT);
}

/** The code of the master's refusal, or `undefined` if the reply is from something else. */
function refusalCodeOf({json}: Reply): string | undefined {
  const code = isObject(json) ? String(json.code) : '';
  return Object.hasOwn(REFUSAL_STATUS, code) ? code : undefined;
}
