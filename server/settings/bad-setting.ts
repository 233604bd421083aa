import {MusterError} from '../../common/errors.ts';

export function badSetting(message: string): MusterError {
  return new MusterError('bad_setting', message);
}
