export type SqpValue = string | number | bigint;
/** A player or a team. The game chooses the names of its fields. */
export type SqpRecord = Record<string, SqpValue>;
