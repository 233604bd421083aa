/** A failure that people can act on: the message names the cause, and programs branch on the code. */
export class MusterError<Code extends string = string> extends Error {
  override readonly name: string = 'MusterError';
  readonly code: Code;

  constructor(code: Code, message: string, options?: {cause?: unknown}) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  // A connection to a name with several addresses fails with an empty message of its own.
  if (error instanceof AggregateError && error.message === '') return messageOf(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system, driver or Muster error. */
export function codeOf(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}
