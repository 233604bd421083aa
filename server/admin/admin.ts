import {readFile} from 'node:fs/promises';
import {extname} from 'node:path';
import type {RouterContext} from '@koa/router';
import type {Context, Middleware} from 'koa';
import {Refusal} from '../../protocol/reply.ts';
import {MEDIA_TYPES} from '../api/file-headers.ts';
import {REFUSALS} from '../api/refusals.ts';
import {packageFile} from '../package-files.ts';
import type {Actor} from './audit.ts';
import {Gate} from './gate.ts';
import {type AdminParts, adminRoutes} from './routes.ts';

/** On every reply below `/admin`, refusals included. There is no CORS header, so no other site can read one. */
const ADMIN_HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'X-Frame-Options': 'DENY',
  'X-Robots-Tag': 'noindex',
};

/** By URL, the page's files as the build leaves them in `dist/admin`. */
const PAGE_FILES = new Map([
  ['/admin/', 'index.html'],
  ...['admin.js', 'admin.css', 'favicon.svg'].map((name) => [`/admin/${name}`, name] as const),
]);

/** Answers everything below `/admin`. No route of its API is reached, or even looked up, without a moderator's token. */
export function admin(parts: AdminParts, addressOf: (context: Context) => string): Middleware {
  const gate = new Gate(parts.registry.moderationSession);
  const router = adminRoutes(parts);
  const dispatch = router.routes();

  async function answerApi(context: Context): Promise<void> {
    const address = addressOf(context);
    context.set('WWW-Authenticate', 'Bearer');
    const moderator = await gate.identify(context.get('Authorization'), address);
    context.remove('WWW-Authenticate');
    context.state = {moderator, address} satisfies Actor;
    await dispatch(context as RouterContext<Actor>, () => {
      const methods = router.match(context.path, context.method).path.flatMap((route) => route.methods);
      throw methods.length > 0 ? wrongMethod(context, methods) : REFUSALS.notFound;
    });
  }

  async function answerPage(context: Context): Promise<void> {
    await gate.moderators();
    // The page's URLs are relative, so its own must end in a slash.
    if (context.path === '/admin') return context.redirect('admin/');
    const name = PAGE_FILES.get(context.path);
    if (name === undefined) throw REFUSALS.notFound;
    if (!['GET', 'HEAD'].includes(context.method)) throw wrongMethod(context, ['GET', 'HEAD']);
    context.set('Content-Type', MEDIA_TYPES[extname(name).slice(1)] ?? '');
    context.body = await readFile(packageFile(`dist/admin/${name}`));
  }

  return (context, next) => {
    if (!/^\/admin(\/|$)/.test(context.path)) return next();
    context.set(ADMIN_HEADERS);
    return context.path.startsWith('/admin/api/') ? answerApi(context) : answerPage(context);
  };
}

function wrongMethod(context: Context, methods: string[]): Refusal {
  const allowed = methods.toSorted().join(', ');
  context.set('Allow', allowed);
  return new Refusal('method_not_allowed', `This path takes ${allowed}.`);
}
