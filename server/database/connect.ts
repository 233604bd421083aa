import {codeOf, messageOf, MusterError} from '../../common/errors.ts';
import type {Connection, Driver} from './driver.ts';

/**
 * Gives a connection that fails with a `MusterError`, whose `cause` is the driver's own error. The code is
 * `database_rejected` if the database works and rejected the values of a statement, and otherwise `database`.
 */
export async function connectTo(driver: Driver): Promise<Connection> {
  const connection = await driver.connect().catch(explain);
  return {
    get isOpen() {
      return connection.isOpen;
    },
    run: (statements, timeoutMs) => connection.run(statements, timeoutMs).catch(explain),
    close: () => connection.close(),
  };

  function explain(cause: unknown): never {
    // A value of the wrong type is a bug in Muster, and its stack says where.
    if (cause instanceof TypeError) throw cause;
    const {description} = driver;
    throw driver.isRejection(cause)
      ? new MusterError('database_rejected', `${description} rejected a change: ${messageOf(cause)}`, {cause})
      : new MusterError('database', `cannot use ${description}: ${messageOf(cause)}`, {cause});
  }
}

/** Whether the database cannot be used at all, whatever the statement is. */
export function isOutage(error: unknown): error is MusterError {
  return codeOf(error) === 'database';
}

/** The driver's own error, on which the tests of a `Driver` work. */
export function causeOf(error: unknown): unknown {
  return error instanceof Error ? error.cause : undefined;
}
