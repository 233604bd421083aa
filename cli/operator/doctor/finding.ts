/** The result of one check. A warning is something that may be intended. */
export interface Finding {
  check: string;
  status: 'ok' | 'warning' | 'failed';
  message: string;
  /** What the operator should do. Absent when the status is `ok`. */
  remedy?: string;
}

export function ok(check: string, message: string): Finding {
  return {check, status: 'ok', message};
}

export function warning(check: string, message: string, remedy: string): Finding {
  return {check, status: 'warning', message, remedy};
}

export function failed(check: string, message: string, remedy: string): Finding {
  return {check, status: 'failed', message, remedy};
}
