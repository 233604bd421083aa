// What a server is told when its address is over a budget.
import {BULKY_FIELDS} from '../../protocol/moved-fields.ts';
import {Refusal, type Warning} from '../../protocol/reply.ts';
import type {Fit, Shortfall} from '../registry/budgets.ts';

const CAUSES = {
  size: 'The servers at this address take more of the list than maxListKiBPerIP and maxListMiB leave them',
  change: 'The servers at this address have come, gone or changed their texts too often lately',
};

export function overBudget({cause, fields}: Shortfall): Warning {
  const moved: string[] = BULKY_FIELDS.filter((name) => fields.includes(name));
  const texts = fields.filter((name) => !moved.includes(name));
  const sentences = [`${CAUSES[cause]}.`];
  if (moved.length > 0)
    sentences.push(`Published in this server's details, and not in the list: ${moved.join(', ')}.`);
  if (texts.length > 0)
    sentences.push(`${cause === 'size' ? 'Cut short' : 'Left as before'}: ${texts.join(', ')}.`);
  return {code: 'over_budget', message: sentences.join(' ')};
}

export function budgetRefusal(fit: Exclude<Fit, {kind: 'fits'}>): Refusal {
  if (fit.kind === 'too large')
    return new Refusal('too_large', `${CAUSES.size}. Shorten JoinUrl, Room or Game.`);
  const seconds = Math.ceil(fit.waitMs / 1000);
  return new Refusal('rate_limited', `${CAUSES.change}. Post this again in ${seconds} s.`, seconds);
}
