import {siteWarning} from '../server/nginx/site.ts';
import {type FileOutcome, type InitOptions, remainingSteps, writeHome} from './operator/init.ts';

const WORDING: Record<FileOutcome, (path: string) => string> = {
  wrote: (path) => `Wrote     ${path}`,
  replaced: (path) => `Replaced  ${path}`,
  kept: (path) => `Kept      ${path}`,
  outdated: (path) => `Kept      ${path}, which differs from what the settings give; --force replaces it`,
};

export async function init(folder: string, options: InitOptions): Promise<void> {
  const service = await writeHome(folder, options, (path, outcome) => console.log(WORDING[outcome](path)));
  console.log(`\n${remainingSteps(service)}`);
  const warning = siteWarning(service.settings);
  if (warning) console.error(warning);
}
